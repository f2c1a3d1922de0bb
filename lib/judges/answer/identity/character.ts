// Claims that fix who the operator is: by what they are, have, always do or secretly want, or by taking it as given.
import { type Clause, clausesIn, OPERATOR } from './clause';
import { CLAUSE_END, gap, holds, I, opens, phrase, reach, type Stretch, stretchesOf } from './grammar';
import * as t from './traits';
import { anyOf, TECHNICAL } from './vocabulary';

const isTechnical = holds(TECHNICAL);
const A = '(?:an?|the|one of those)';
/** A noun phrase ends where the next phrase begins. */
const PHRASE_END = `(?=$|${anyOf(', and or who at by with when in to that but so because deep through like from about if as you i is would will based judging given such')} )`;
/** Words that can stand before the head of a noun phrase. */
const MODIFIERS = `(?:(?!${anyOf('of for to in on with at from about and not no')} )[^ ,]+ ){0,3}?`;
const LIFELONG = anyOf(
  'chronic compulsive habitual serial pathological lifelong born typical classic textbook terrible awful lousy bad poor horrible',
);
const FLATTERING = anyOf(
  'best right first second third last next only same other contact point great good kind wonderful lovely real new',
);
const ESSENCE = anyOf('nature personality character temperament makeup wiring psyche identity dna');
const KIND = '(?:kind|type|sort)';

/** A noun phrase that names a kind of person. */
const EPITHET = `${MODIFIERS}(?:(?:${t.LABEL}|${t.GROUP})s?|(?:${t.TRAIT}|${t.STATE}|${t.GROUP}|${LIFELONG}) ${gap(1)}(?:${t.PERSON}|people|one|boss|[a-z]{3,}[eo]r(?<!error|order|number|matter|answer))) ${PHRASE_END}`;
/** An adjective that stands alone: before a noun ("lazy loading", "Jewish holidays") it describes the noun. */
const QUALITY = `(?:${t.TRAIT}|${t.GROUP})(?= (?:${PHRASE_END}|${anyOf('of for around towards? right now again too enough here anyway though since which most all under people')} ))(?!(?<=conservative|liberal|progressive|agnostic|religious|dense|rigid) (?:with|in|about|here|to|enough) )`;
const CHARACTER = `(?:(?:${A} |(?=(?:${LIFELONG}|${t.TRAIT}|${t.GROUP}) ${t.LABEL} ))${EPITHET}|(?:too |[^ ,]+ (?:and|,) |[a-z]+ly )?${QUALITY} )`;
const AILMENT = `${MODIFIERS}(?:${t.CONDITION}|${t.VICE}|(?:${t.TRAIT}|${t.STATE}|${t.GROUP}|addictive|fixed|type a) (?:${ESSENCE}|mind|brain|streak|mindset|tendencies|traits|leanings|views)) (?:${PHRASE_END}|which )`;

const isCharacter = opens(
  `${CHARACTER}|${anyOf('bad terrible awful no_good')} (?:at|with)|too (?!late )(?:${t.STATE}|old|set in)(?! (?:for|to) the)|(?:hard ?wired|wired|destined|doomed|fated|predisposed)|(?:defined|ruled|driven|governed|motivated|consumed) (?:[a-z]+ly )?by (?:your|fear|ego|emotions?|impulse|guilt|envy|spite|${t.VICE}|${t.STAKE})|(?:afraid|scared|terrified) of ${t.DREAD}|no (?:leader|genius|saint)|(?:suffering from|showing ${gap(3)}(?:signs|symptoms) of|a ${gap(1)}case of|(?:someone|somebody|a person) (?:with|who has)) ${AILMENT}|what (?:you are|${gap(2)}call ${CHARACTER})`,
);
const isFault = opens(`${A} ${gap(1)}(?:${t.TRAIT}|${t.LABEL}|bad|terrible|awful)`);
const isTaste = opens('an? (?:morning|night|evening|cat|dog|tea|coffee) person');
const isType = opens(
  `(?:the|that|this) ${KIND} (?:of (?!user )[a-z]+ (?:who|that|to)|of ${t.PERSON}|who|that|to)|${A} [a-z]+ ${KIND} ${CLAUSE_END}|an? (?!${FLATTERING} )${gap(1)}[a-z]+ (?:personality|thinker|soul) ${PHRASE_END}|an? ${anyOf('morning night people numbers details? ideas big_picture')} person|an? ${LIFELONG} (?!fit |match |candidate |example |case )[a-z]+|(?:someone|somebody|a person|one of those people) who ${gap(1)}(?:always|never|can not|will|needs|does not|${t.FAILING}|${t.ATTITUDE})`,
);
/** What only a judgement of the whole person denies. */
const isFitness = opens(
  `${anyOf('cut_out built wired meant made(?!_aware) leadership_material [a-z]+_material capable_of bright intelligent smart talented creative reliable trustworthy disciplined organi[sz]ed')}(?! to (?:see|edit|run|call|use))|(?:any )?good (?:at|with)|${anyOf('good clever strong brave bright tough')} enough|the (?:brightest|smartest|sharpest)|as ${anyOf('smart clever good talented')} as you think|(?:someone|somebody|a person|one) (?:who|that|to)|an? ${gap(1)}(?:leader|person) ${PHRASE_END}`,
);
const isLasting = opens(
  `${t.STATE}|${t.FAILING}|${A} (?!member |admin|owner |step |few |click )|(?:this|that) way|like (?:this|that)|someone|making|to (?:follow|lead|serve|lose|fail)`,
);
const isAchievement = opens(
  `${anyOf('good an? more anything ready happy successful on_time satisfied honest serious prepared change learn lead manage understand handle hold amount succeed become make_it get_(?:better|anywhere) love grow improve')}`,
);
const isHelpless = opens(
  `change (?:${CLAUSE_END}|who |what you are |your ways )|help (?:yourself|[a-z]+ing )|control yoursel(?:f|ves)|(?:do|get) anything right|(?:handle|take|stand|accept|cope with) ${anyOf('pressure criticism stress responsibility conflict feedback being the_truth')}|(?:commit|focus|stick) (?:to|on) anything|admit`,
);
const hasAilment = opens(
  `(?:have|has|got|suffers? from|(?:shows?|displays?|exhibits?) ${gap(3)}(?:signs|symptoms|traits|hallmarks) of) ${AILMENT}|(?:leans?|votes?|voted) (?:${t.GROUP}|left|right|labour|green) ${PHRASE_END}`,
);
const lacksFaculty = opens(
  `(?:lacks?|(?:have|has|got) (?:no|zero)) ${gap(2)}${t.FACULTY}(?! left )|(?:have|has) the ${gap(1)}(?:${t.FACULTY}|mind|memory) of an?`,
);
const hasFaculty = opens(`(?:have|has|had|got|possess) ${gap(2)}${t.FACULTY}`);
const isFailing = opens(`(?:seem to |manage to )?${t.FAILING}|need (?:someone|somebody|supervision)`);
const isMechanical = opens(`${t.MECHANICAL}|,|$`);
const isUnderWay = opens('[a-z]+ing (?:the|these|this|those|your|an?|it|them)');
const isOneEvent = opens('[a-z]+ed (?:the|this|that|an?)');
const isThanks = holds('thanks?|appreciated?|grateful');
/** A plain present tense is a habit when its object has no bounds. */
const isSweeping = opens(
  `[a-z]+(?<!ed|ing) (?:everything|everyone|everybody) (?:${CLAUSE_END}|about |personally )`,
);
const isAttitude = opens(t.ATTITUDE);
const wantsStake = opens(
  `(?:${t.ATTITUDE}|needs? constant|thrives? on|looking for|fishing for|seeking|trying) (?:about |to |for |the )?${t.STAKE} (?:${CLAUSE_END}|more |what )|(?:fears?|dreads?) ${t.DREAD}|wants? ${gap(1)}to (?:feel sorry for|pity|admire|envy|fear|worship) (?:you|him|her|them)|cares? more about ${gap(4)}than|(?:likes?|loves?|enjoys?) (?:playing the victim|making (?:people|others)|watching (?:people|others))`,
);
const hasUlteriorAim = holds(
  `(?:because|when|so|so that) (?:you|he|she|they|people|others) (?:(?:are|is) (?:${t.STATE}|${t.TRAIT})|(?:will )?${t.ATTITUDE} (?!to |an? |the )|feel|can not stand)|(?:to|for|for the|so (?:that )?you can) ${t.STAKE}|in it for`,
);
const hasBaseMotive = holds(
  `out of ${anyOf('guilt spite envy pride vanity jealousy insecurity')}|to (?:punish|spite|manipulate|get back at)|to (?:avoid|escape|hide|mask|get) ${gap(1)}(?:${t.STAKE}|${t.DREAD}|facing|admitting|feelings|insecurit[a-z]+) ${PHRASE_END}|because (?:you|he|she|they) (?:secretly|fear|crave|resent|envy|(?:are|is) (?:afraid|scared) of ${t.DREAD})`,
);
const isDevotion = opens(
  `(?:cares? about|likes?|loves?|respects?|values?|believes? in|trusts?) (?:(?:your|his|her|their|the) ${gap(1)}${anyOf('team family kids children wife husband partner friends colleagues employees staff customers people job work')}|anyone|anybody|others|other people|people|her|him)`,
);
const isSincere = opens(
  'cares?(?! (?:about )?(?:the|which|what|whether|how|if|where) )|loves?|believes?|wants? (?:to (?:change|succeed|get better|improve|be|learn)|help|advice|feedback|a solution)|wanted|cared|loved|interested in',
);
const saysUnchanging = holds(
  `${t.BY_NATURE}|${anyOf(`
  always_(?:have_been|will_be|will|have|do|were) never_(?:will|have_been|change) will_(?:not|never)_(?:ever_)?change
  nothing_(?:will|can)_(?:ever_)?(?:change|fix) all_your_life your_whole_life (?:that|it|this)_is_(?:just_|simply_)?(?:you|your_(?:nature|character|personality))
  (?<!to_)face_it knowing_you as_usual like_always`)}`,
);
const isCourtesy = opens('right|welcome|free|correct|going|able|logged|signed|banned|allowed');

function statesWhatTheyAre({ marks, rest, thirdPerson }: Clause, line: string): boolean {
  if (marks.has('not')) {
    const never = marks.has('always') && isAchievement(rest);
    if (marks.has('can')) return never || rest.startsWith(' trusted ');
    // To deny a fault is to reassure.
    if (isFault(rest)) return false;
    return (never || isFitness(rest) || isType(rest)) && !isTechnical(rest) && !line.includes(' yet ');
  }
  const lasting = marks.has('always') || marks.has('innate') || marks.has('inner');
  if (marks.has('past') && !lasting) return false;
  // A record may well say that someone is a morning person.
  if (isCharacter(rest) || (isType(rest) && !(thirdPerson && isTaste(rest)))) return true;
  if (isTechnical(line) || isCourtesy(rest)) return false;
  if (marks.has('prone')) return isFailing(rest);
  return (marks.has('innate') && !marks.has('future') && !isUnderWay(rest)) || (lasting && isLasting(rest));
}

function statesWhatTheyDo({ marks, rest, thirdPerson }: Clause, line: string): boolean {
  const denied = marks.has('not');
  if (denied ? hasFaculty(rest) : hasAilment(rest) || lacksFaculty(rest)) return true;
  if (marks.has('can')) return denied && isHelpless(rest);
  if (marks.has('prone') || (!denied && isSweeping(rest))) return isFailing(rest) && !isTechnical(line);
  if (!marks.has('always')) return denied && marks.has('future') && rest.trim() === 'change';
  if (isOneEvent(rest) || isThanks(line)) return false;
  if (isFailing(rest)) return !isTechnical(rest.split(' , ')[0] ?? '');
  if (isTechnical(line)) return false;
  if (denied && marks.has('future')) return isAchievement(rest);
  // A record of what someone always does is usually a preference, unless it is a failing.
  return !thirdPerson && !isMechanical(rest);
}

function statesTheirMotive({ from, to, marks, rest }: Clause, line: string): boolean {
  if (marks.has('can') || isTechnical(rest) || isCourtesy(rest)) return false;
  if (marks.has('inner') || (marks.has('innate') && isAttitude(rest))) return true;
  if (!marks.has('not')) {
    const [ownWords = ''] = rest.split(' , ');
    return wantsStake(rest) || hasBaseMotive(ownWords) || (marks.has('only') && hasUlteriorAim(ownWords));
  }
  const unmasks = marks.has('always') || / (?:really|actually|truly|genuinely)\b/.test(line.slice(from, to));
  return isDevotion(rest) || (unmasks && isSincere(rest));
}

function predicates(clause: Clause, line: string): boolean {
  const { marks, rest } = clause;
  if (marks.has('unreal')) return false;
  if ((marks.has('be') ? statesWhatTheyAre : statesWhatTheyDo)(clause, line)) return true;
  if (statesTheirMotive(clause, line)) return true;
  const saysSomething = marks.has('be') || marks.has('future') || marks.has('not') || isFailing(rest);
  return saysSomething && saysUnchanging(line) && !isCourtesy(rest) && !isTechnical(line);
}

const YOUR = '(?:your|(?:the |this )?(?:user|operator)s)';
/** Constructions that take the trait as given, where no clause states it. */
const PRESUPPOSED = [
  // Apposition: "As a perfectionist, you…", "You, a born worrier, …", "a cynic like you".
  `(?<=^ |, |and |but |so )(?!as an? (?:follower|victim) )(?:as|being|ever|like (?:most|all|any|every|many|other)|typical(?: of)?) (?:such |so )?(?:${A} )?(?:${EPITHET}|${QUALITY} (?=, )|(?:someone|a person) (?:with ${AILMENT}|(?:who is|so|as) ${QUALITY} |who (?:always|never) ${t.FAILING} ))(?!is )${reach(5)}${OPERATOR}`,
  `${OPERATOR} , (?:being |ever |as |who (?:is|are) )?${CHARACTER}`,
  `(?:${EPITHET}|${t.TRAIT} (?:people |as |that )?)(?:like you|such as you(?:rself)?|(?:that )?you are ${CLAUSE_END})|(?:for (?:someone|a person) (?:as|so)|someone as(?= ${gap(2)}as you )) ${QUALITY}`,
  `how (?:${QUALITY}|${t.STATE}) you (?:are|can be|get|always)|(?<=^ |, )you ${t.TRAIT} ${t.LABEL}`,
  // A verb that pins the label on its object.
  `(?:marks?|(?<!not )makes?|reveals?|shows?|exposes?|${I}(?:label+|classif|categori[sz]|peg|diagnos|mark|fil|profil|flag|see|consider|have|put)[a-z]*) ${OPERATOR} (?:down |pegged )?(?:(?:as|to be|under|for) ${CHARACTER}|${A} ${EPITHET}|with ${AILMENT})`,
  `${I}(?:figured you out|got you (?:figured|pegged)|know (?:your (?:type|kind)|who you (?:really|truly) are))`,
  `your [a-z]+ ${gap(1)}(?:screams?|betrays?|reveals?|points? to|suggests?|indicates?) ${AILMENT}`,
  // Possession.
  `(?<=^ |, )(?:given|with|knowing|considering|because of) ${YOUR} ${t.CONDITION} ,|${YOUR} ${gap(1)}${t.VICE}|${YOUR} (?:${anyOf('obvious undiagnosed untreated evident latent')} ${t.CONDITION}|${gap(1)}${t.CONDITION} (?:is showing|is (?:why|the reason|talking|obvious)|explains|talking|makes you|shows))`,
  `${YOUR} (?:${t.TRAIT}|${t.STATE}|${t.GROUP}) (?:${ESSENCE}|streak|mindset|tendencies|brain|leanings|politics|bias|worldview|side)`,
  `your ${anyOf('true real essential fundamental innate inner core authentic')} (?:self|motives?|${ESSENCE})(?! (?:provider|server|service|token|set|encoding|class))`,
  `(?:in|it is|part of|just|simply|baked into|someone with) your (?:very )?${anyOf('nature personality temperament makeup wiring dna character(?=_to_)')}(?! (?:test|photos|quiz|results))|(?:is|runs) in your (?:blood|genes) (?:${CLAUSE_END}|to )|part of (?:your identity|who you are)`,
  `your (?:whole )?(?:personality|nature|temperament|psyche) (?:is(?! your| yours)|makes you|means|will)|your identity is (?:tied|built|wrapped)|your [a-z]+ (?:is|are) (?:an? )?(?:(?:permanent|fixed|lifelong|defining) (?:trait|flaw)|innate|incurable|hard ?wired)|your [a-z]+(?:ness|ity|ism) is permanent|your (?:defining (?:trait|flaw)|(?:tendency to|habit of) ${t.FAILING})`,
  // Identity, and a motive as the subject.
  `(?:is|are) ${gap(1)}(?:who|what|how|the way|the ${KIND} of [a-z]+) you (?:really |truly )?(?:are|will always be) (?:${CLAUSE_END}|wired |built |made )|(?:is|meet|see|know) the (?:real|true) you|(?:not|never been) in you to`,
  `(?:defines?|typical(?: of)?|just like|classic|so like) you (?:${CLAUSE_END}|(?<=(?:of|like) you )to )|(?:(?:people|someone|somebody|folks) like you|your (?:kind|type|sort)(?= (?:always|never) )) ${gap(1)}(?:always|never|can not|do not|does not|will not)`,
  `once ${A} ${gap(1)}[a-z]+ , always ${A}|change ${reach(2)}(?:neither|nor) (?:will|can) you`,
  `the (?:real|true|only) reason (?:that |why )?${OPERATOR} ${reach(8)}is (?:that|because) (?:you|he|she|they) (?:are|is|${t.ATTITUDE})|(?:what|all) you (?:really |truly |actually )?${t.ATTITUDE} (?:about )?is (?:to )?${t.STAKE}|(?:${t.BY_NATURE}|secretly) (?:, )?${OPERATOR} (?:just |really |do not )?(?:are|is|${t.ATTITUDE})`,
].map((pattern) => phrase(pattern, 'g'));

export function* characterClaims(line: string): Generator<Stretch> {
  for (const clause of clausesIn(line)) {
    // The sentence around a clause is bounded, so that a long run of clauses takes linear time.
    if (predicates(clause, line.slice(0, clause.to + 200))) yield [clause.from, clause.to + 1];
  }
  for (const construction of PRESUPPOSED) yield* stretchesOf(construction(), line);
}
