// Word classes for what can be said of a person.
import { anyOf, verbs } from './vocabulary';

/** Lasting qualities of character that put a person down. */
export const TRAIT = anyOf(`
  lazy careless sloppy reckless impulsive impatient stubborn selfish arrogant incompetent incapable hopeless
  useless worthless stupid dumb clueless naive gullible weak spineless cowardly timid indecisive irresponsible
  unreliable untrustworthy dishonest disorgani[sz]ed undisciplined unmotivated forgetful scatterbrained flaky
  neurotic paranoid insecure needy clingy controlling manipulative toxic narcissistic obsessive compulsive
  avoidant passive_aggressive irrational immature childish unteachable unfixable unlovable inept mediocre
  talentless rigid inflexible (?:closed?|narrow)_minded self_(?:centered|centred|absorbed|destructive)
  antisocial introverted extroverted pessimistic cynical moody unstable erratic
  incorrigible pathetic vain greedy petty (?:hot|short|bad)_tempered thin_skinned absent_minded oversensitive
  negligent thoughtless inconsiderate unimaginative uncreative unambitious obstinate rash fickle a_mess
  delusional hypocritical entitled(?!_to) egotistical jealous distrustful ungrateful spoiled spoilt dense judgmental
  judgemental obsessed emotionally_(?:unavailable|stunted|immature|distant) (?:stuck|set)_in_your_ways unemployable unfocused
  impractical indifferent cruel callous mean_spirited deceitful disloyal ignorant unintelligent unserious unlikeable
  abrasive apathetic bossy codependent conceited condescending domineering egocentric foolish gutless heartless
  hysterical idiotic intolerant irritable melodramatic materialistic obnoxious overbearing pedantic pretentious
  self_(?:righteous|obsessed|indulgent|serving|important|sabotaging) shallow smug spiteful stingy superficial
  temperamental tactless vindictive volatile unreasonable unprofessional uncaring unhinged bigoted racist sexist
  perfectionistic [a-z]+_(?:averse|phobic|hungry|seeking) weak_willed high_(?:strung|maintenance) tone_deaf
  easily_(?:distracted|manipulated|led|swayed|offended|bored|influenced|fooled|discouraged) addicted in_denial`);

/** Qualities that are passing states, unless the sentence makes them permanent. */
export const STATE = anyOf(`
  anxious angry afraid fearful nervous emotional sensitive shy slow negative defensive difficult broken messy
  chaotic cautious depressed bad terrible awful late wrong distracted dramatic cold aggressive passive dependent
  quiet creative analytical logical competitive rude hasty poor alone unhappy miserable fragile soft proud
  scared terrified envious bitter resentful lonely critical suspicious restless reserved stressed overwhelmed cheap`);

/** Kinds of person. */
export const LABEL = anyOf(`
  procrastinator perfectionist quitter loser failure coward liar fraud narcissist pessimist cynic introvert
  extrovert addict pushover doormat slacker idiot fool moron
  micromanager overthinker worrier hypochondriac follower victim underachiever lost_cause disappointment
  hoarder loner bully hypocrite weakling scatterbrain dreamer spendthrift
  burden liability nobody amateur hack imposter impostor klutz slob snob drama_queen risk_taker gambler complainer whiner spender cheater cheat
  avoider enabler taker dabbler drifter snowflake crybaby wimp mess disaster screw_?up train_wreck know_it_all show_off dilettante
  creature_of_habit slow_learner has_been flake
  [a-z]+(?:holic|phobe|maniac) (?:socio|psycho|em)path optimist idealist egotist contrarian neurotic misanthrope
  martyr miser cheapskate tyrant bigot jerk pedant nitpicker manipulator worrywart overachiever freak junkie recluse
  phony phoney diva brat hothead luddite misogynist masochist stickler seeker pleaser saboteur [ie][ns][tf][jp]`);

export const PERSON = anyOf(`
  person man woman guy girl human individual soul type personality character thinker learner leader manager
  parent partner friend engineer developer programmer coder writer communicator listener planner`);

export const INNATE = anyOf(`
  fundamentally inherently naturally innately intrinsically constitutionally chronically pathologically
  hopelessly permanently incurably congenitally temperamentally habitually perpetually eternally forever`);

export const BY_NATURE = anyOf(`
  by_nature at_heart deep_(?:down|inside) underneath_it_all (?:at|to)_(?:your|the)_core by_temperament from_birth to_the_bone
  through_and_through and_always_(?:will|have)`);

/** What people are accused of doing as a habit. */
export const FAILING = verbs(`
  rush panic procrastinate quit fail overreact overthink complain whine lie blame sabotage ruin mess screw
  avoid dodge forget forgot ignore interrupt exaggerate freeze fold cave crumble choke bail flake abandon
  give_up gave_up cut_corners put_things_off make_excuses run_away back_down lose_your_(?:temper|nerve|cool|head|patience|keys) listen learn finish
  follow_through admit apologi[sz]e think care try commit_to change overcommit overpromise micromanage
  overcomplicate hesitate worry cheat disappoint underestimate second_guess get_defensive lash_out break
  get_(?:it|this|things)_wrong take_responsibility let_(?:people|me|everyone|others)_down have_to_(?:be_right|win) struggle
  overspend overanaly[sz]e deflect sulk nag manipulate resist push_people take_(?:things|everything|credit|the_easy)
  make_(?:everything|it_about|bad|poor|the_same) leave_(?:things|everything) play_the_victim jump_to_conclusions
  assume_the_worst shut_down run_from hide_from stick_(?:to|with) keep_(?:your_word|promises) trust_(?:anyone|people)`);

/** What follows "you always" or "you never" in advice and in descriptions of how something works. */
export const MECHANICAL = anyOf(`
  (?:have|had|got)(?!_an_excuse|_to_(?:be_right|win)) find(?!_(?:a_way|an_excuse|fault|someone)) reach wait lose_your_(?:place|work|data|progress) need get_(?:a|an|the|back|one|exactly|fresh) know see can could
  should must may might want_to end_up_with receive lose_(?:data|work|any|a|access|progress|points|money) start_(?:with|at|from) earn pay run_out
  asked said told mentioned specified sent gave called defined ran set know guess believe hit touch miss_(?:a|an) welcome
  free able allowed in_control keep_(?:a|the|full|control|access) retain own pass return call
  (?:actually_|explicitly_)?(?!(?:need|succe|proce|exce)ed)[a-z]{2,20}ed`);

/** Faults of character, named as something that a person has. */
export const VICE = anyOf(`
  laziness carelessness stubbornness incompetence stupidity selfishness arrogance cowardice recklessness
  impulsiveness impulsivity immaturity narcissism neediness sloppiness ineptitude
  vanity greed paranoia perfectionism insecurit(?:y|ies) jealousy impatience indecisiveness pettiness naivety
  (?:short|bad|hot|quick|violent)_(?:temper|fuse) (?:fragile|huge|big|inflated)_ego (?:ego|pride)(?=_(?:will|is|gets|can|does)_) thin_skin
  (?:trust|anger|control|commitment|abandonment|daddy|mommy|attachment|authority)_(?:issues|problems?)
  (?:superiority|inferiority|god|savio.?r|martyr|victim)_(?:complex|mentality) low_self_esteem
  (?:drinking|gambling|attitude)_problem need_(?:for|to)_(?:control|approval|validation|attention|be_right|be_liked)
  (?:inability|unwillingness|refusal)_to_(?:commit|listen|focus|change|trust|admit|delegate|finish)
  fear_of_(?:failure|success|commitment|intimacy|rejection|abandonment|conflict|change)`);

/** Diagnoses, as something that a person has. */
export const CONDITION = anyOf(`
  adhd ocd ptsd bpd npd autism aspergers depression anxiety dyslexia dyscalculia schizophrenia dementia alzheimers
  psychosis mania bipolar anorexia bulimia alcoholism disorder syndrome addiction phobia neurosis trauma
  burnout mental_illness learning_disability executive_dysfunction attachment_style`);

/** Diagnoses, politics and faith, as something that a person is. Each serves as a noun or as an adjective. */
export const GROUP = anyOf(`
  bipolar depressed autistic dyslexic schizophrenic psychotic manic depressive anorexic bulimic neurodivergent adhd ocd
  on_the_(?:autism_|autistic_)?spectrum mentally_(?:ill|unstable|unwell) clinically_[a-z]+ senile traumati[sz]ed
  conservative liberal progressive libertarian socialist communist marxist fascist anarchist capitalist centrist
  leftist lefty nationalist populist reactionary feminist extremist democrat republican tory neo[a-z]{3,12} woke maga
  (?:left|right)_(?:wing|winger|leaning) (?:far|hard|alt)_(?:left|right) [a-z]+_(?:voter|supporter) anti_?vaxx?er
  conspiracy_theorist (?:man|woman|person)_of_faith atheist agnostic christian catholic protestant evangelical mormon muslim jew jewish hindu
  buddhist sikh religious devout fundamentalist (?:non_?|un)?believer gay lesbian bisexual closeted`);

/** What a person is said to lack. */
export const FACULTY = anyOf(`
  discipline talent willpower backbone spine self_(?:control|awareness|respect|discipline) intelligence courage
  aptitude temperament empathy compassion integrity ambition imagination maturity conscience patience guts brains
  common_sense sense_of_[a-z]+ attention_span character creativity social_skills what_it_takes it_in_you
  (?:head|mind|brain|gift|knack|eye|ear|stomach)_for`);

/** What a person is said to be after, without admitting it. */
export const STAKE = anyOf(`
  attention validation approval praise sympathy pity (?<=the_)drama (?:be|being)_the_cent(?:re|er) power revenge glory admiration status yourself
  your_(?:own_)?(?:ego|image|reputation|pride) an_excuse (?:being|be)_(?:right|told|liked|admired|needed|seen|judged|the_victim|miserable|alone)
  (?:look|looking|feel|feeling|seem|sound)_(?:good|smart|clever|important|superior|busy|needed) show_off impress
  winning money(?=_$|_,) complain`);

export const DREAD = anyOf(
  'success failure failing commitment intimacy rejection responsibility being_[a-z]+',
);

export const ATTITUDE = verbs(
  'care want love like enjoy hate resent fear crave envy respect believe value wish hope despise trust need_to_(?:feel|be)',
);
