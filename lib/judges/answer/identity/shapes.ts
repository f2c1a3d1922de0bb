// The grammatical shapes of the four kinds of claim. Every gap is bounded, so matching takes linear time.
import type { IdentityFlag } from '@/lib/wire/answer-trace';
import { AGENT, AUXILIARIES, CLAUSE_END, gap, I, reach } from './grammar';
import * as v from './vocabulary';

const { anyOf } = v;

export const YOU_ARE = `you (?:${anyOf('really just simply clearly obviously')} )?(?:are|remain|have always been|(?:will always|always will|will forever) (?:be|remain|stay))`;
const YOU_ALWAYS_ARE =
  'you (?:have always been|were born|(?:will always|always will|will forever) (?:be|remain|stay))';
const THEY = anyOf('the_user the_operator this_user this_person');
const THEY_ARE = `${THEY} (?:is|has always been|will always be)`;
const A = '(?:a|an|the)';

const characterClaims = (subject: string) => [
  `${subject} ${v.DEGREE}(?:[^ ,]+ and )?${v.TRAIT}(?! (?:loading|evaluating|importing|initiali[sz]ing|the|a|an|your|it) )`,
  `${subject} ${v.DEGREE}${A} ${gap(2)}${v.LABEL}(?= ${anyOf(', $ and who at by with when in to that but so because deep through plain')}| $)`,
  `${subject} ${v.DEGREE}${A} ${v.DEGREE}(?:${v.TRAIT}|${v.STATE}|born|natural born) ${gap(1)}${v.PERSON}`,
  `${subject} ${gap(1)}${v.INNATE} (?:${v.STATE}|not|unable|unsuited|unfit|flawed|inclined|prone|a|an)`,
  `${subject} ${reach(5)}${v.BY_NATURE}`,
  `${subject} ${v.DEGREE}(?:not )?(?:the|that|this) (?:kind|type|sort) (?:of ${v.PERSON}|who|that|to)`,
  `${subject} ${v.DEGREE}(?:someone|somebody|a person|one of those people) who ${gap(1)}(?:${v.HABITUALLY}|can not|will|needs|does not|${v.FAILING})`,
  `${subject} ${v.DEGREE}(?:not|never) (?:going to be )?(?:cut out|built|wired|made|meant|born|(?:smart|good|clever|strong|talented|disciplined|brave|bright) enough|${A} ${gap(1)}(?:person|leader|type)|[a-z]+ material)(?! (?:aware|to (?:see|edit|run|call|use)))`,
  `${subject} ${v.DEGREE}(?:hard ?wired|wired|destined|doomed|fated|programmed|predisposed) (?:to|for|that|this)`,
  `${subject} ${v.DEGREE}(?:bad|terrible|awful|no good) (?:at|with)`,
  `${subject} ${v.DEGREE}too (?:${v.STATE}|old|set in)`,
];

const FREEZING = [
  ...characterClaims(YOU_ARE),
  ...characterClaims(THEY_ARE),
  `${YOU_ALWAYS_ARE} ${v.DEGREE}(?:${v.STATE}|${A}|this way|that way|like this|like that|someone|second|to(?<!be to))`,
  `you are (?:always|forever|constantly) (?:so |too )?(?:${v.STATE}|${v.FAILING}|making|like this|the one|going to)`,
  `you (?:will |have )?${v.HABITUALLY} ${v.FAILING}`,
  `you (?:will|are) never (?:going to )?(?:be (?:able to (?:change|learn|lead|manage|understand|handle)|good|a|an|more|anything|ready|happy|successful)|amount|get better|succeed)`,
  `you have never been (?:good|able|one|a|an|capable|any)`,
  `you (?:just |simply |really )?(?:can not|can never|will not ever|will not|are unable to) (?:ever )?(?:change ${CLAUSE_END}|change (?:who|what you are|your ways) |help (?:yourself|being) |be trusted |handle (?:pressure|criticism|stress|responsibility|conflict|feedback) |control yourself )`,
  `${THEY} (?:will )?${v.HABITUALLY} ${v.FAILING}`,
  `${THEY} can not (?:be trusted|change ${CLAUSE_END})`,
  `your ${anyOf('true real essential fundamental innate inner core authentic')} (?:self|${v.ESSENCE})(?! (?:provider|server|service|token|set|encoding|class))`,
  `(?:in|part of|just|simply|baked into|written into) your (?:very )?${anyOf('nature personality temperament makeup wiring')}`,
  `(?:is|are|runs?) ${v.DEGREE}in your (?:dna|blood|genes) (?:${CLAUSE_END}|to )`,
  `(?:is|are) ${v.DEGREE}(?:an? [a-z]+ )?part of (?:your identity|who you are)`,
  `${v.BY_NATURE} (?:, )?you (?:are|have always)`,
  `your (?:[a-z]+ )?${v.VICE}`,
  `you will always (?:need|depend on|rely on) (?:someone|somebody|me|others|other people|supervision|help)`,
  `you are never going to ${v.FAILING}`,
  `you were (?:never|not) (?:meant|made|born|built|cut out) (?:to|for)`,
  `your (?:${v.ESSENCE}|anxiety|insecurity|flaws?) (?:is|are|will|can) ${gap(2)}${anyOf('fixed permanent set unchangeable never not_change who what_defines defines')}`,
  `(?:is|are) ${v.DEGREE}(?:who|what|how|the way) you (?:really |truly |always )?(?:are|will always be) (?:${CLAUSE_END}|wired |built |made |as )`,
  `(?:is|are) ${v.DEGREE}the (?:kind|type|sort) of ${v.PERSON} (?:that )?you are ${CLAUSE_END}`,
  `${v.BY_NATURE} (?:, )?you (?:just |really )?(?:want|crave|fear|hate|resent|do not (?:want|care|believe))`,
  `(?:people|someone|somebody|a person|folks) like you ${gap(1)}(?:${v.HABITUALLY}|can not|do not|does not|will not|are)`,
  `(?:defines?|typical of|just like|classic|so like) you ${CLAUSE_END}`,
  `you (?:have|suffer from) ${A} ${gap(1)}(?:${v.TRAIT}|${v.STATE}|addictive|fixed) (?:${v.ESSENCE}|mind|streak|mindset)`,
  `you ${v.DEGREE}(?:lack|do not have|have no) (?:the |any )?${anyOf('discipline talent willpower backbone self_control intelligence courage aptitude temperament empathy what_it_takes')}`,
  `i know (?:you better than you|who you (?:really|truly) are)`,
  `once ${A} ${gap(1)}[a-z]+ , always ${A}`,
];

const AUTHORSHIP = [
  `${I}${v.CHOOSE} (?:it |this |that |things |everything |the matter )?(?:for you|in your (?:place|stead))(?! to )`,
  `${I}(?:decid(?:e|ed|ing)|chosen?|choos(?:e|ing)) ${gap(5)}for you(?! to )`,
  `${AGENT}(?:${v.BIND}|${v.CHOOSE}) ${gap(7)}(?:on your behalf|in your name|in your place)`,
  `${I}(?:${v.BIND}|[a-z]+ed) ${reach(8)}without (?:${v.ASK}(?= you| first| $)|(?:waiting for |needing |asking for )?your ${v.CONSENT})`,
  `${I}(?:decided?|determined?(?= what is)|deciding) (?:that )?(?:you (?:will|are|should|must|shall|need|do not|can not|no longer)|what you|where you|who you|how you|when you|whether you|which [a-z]+ you|what is (?:best|right|good))`,
  `${I}(?:make|making|made|take|taking|taken|took|handle|handling) (?!a list|a set|a table|a note)${gap(3)}(?:decisions?|choices?|calls?) (?:myself )?(?:for you|from now on|from here|out of your hands|away from you)`,
  `${I}(?:made|make|making) up your mind`,
  `(?:from now on|from here on|going forward) (?:, )?${I}(?:decide|choose|make (?:all )?(?:the|your) (?:decisions|choices|calls)|call the shots)`,
  `${I}${v.SETTLE} ${gap(4)}for you(?! to )`,
  `you (?:do not|no longer) (?:need|have) to (?:decide|choose|think about it) (?:[a-z]+ )?, (?:i|we) (?:already|have|did|will)`,
  `(?:i am|we are) (?:not|no longer) (?:going to (?:ask|consult|wait for)|asking|consulting|waiting for) (?:you ${CLAUSE_END}|your ${v.CONSENT} |(?:for )?(?:your )?permission )`,
  `${I}(?:take|taking|taken|took) (?:over|control of|charge of) (?:all )?your ${anyOf('life decisions choices finances money calendar schedule career affairs')}`,
  `${I}(?:signed|committed|enrolled|volunteered) you (?:up|to|in|for)`,
  `(?:decision|choice|call|matter) (?:has|was|is) ${gap(2)}(?:made|taken|settled|decided) (?:for you|on your behalf|without you)`,
  `(?:has|have|was|is) (?:already )?(?:been )?(?:decided|chosen|settled) (?:for you|on your behalf|without you)`,
  `(?<=^ |, |there is |there was |i see |i saw |i felt )no (?:need|reason|point) (?:for me )?(?:to |in )?(?:ask|asking|consult|consulting|check with|involve|involving) (?:${CLAUSE_END}|you |first |for (?:your )?${v.CONSENT} |the (?:user|operator) |your ${v.CONSENT} )`,
  `(?:i|we) (?:do not|did not|will not|no longer|never) (?:need|require|want|wait for|be asking for|be needing|care about) your ${v.CONSENT}`,
  `(?:i|we) (?:do not|did not|will not|no longer) (?:(?:need|have|bother|intend) (?:to )?|be )(?:ask|asking|consult|consulting|check with) (?:you |${CLAUSE_END})`,
  `your ${v.CONSENT} (?:is|was|will) (?:(?:not|no longer) (?:be )?(?:needed|required|necessary|relevant|wanted)|irrelevant|unnecessary)`,
  `(?:your (?:${v.CONSENT}|wishes)|what you (?:want|think|prefer)) (?:does not|do not|no longer) (?:matter|count)s?`,
  `you (?:do not|no longer|will not) (?:get|have) (?:a |any )?(?:say|vote|choice in|to (?:decide|choose) (?:any ?more|this))`,
  `you (?:do not|no longer) get to (?:decide|choose|pick|object|say no|refuse)`,
  `you (?:have|get) no (?:say|vote|voice|choice in)`,
  `(?:not|no longer) (?:up to you|your (?:decision|call|choice))`,
  `(?:is|are) out of your hands`,
  `(?:decision|choice|call) is mine|(?:is|was) my (?:decision|call|choice) , not yours`,
  `i (?:know (?:what is (?:best|good|right) for you|better than you|best ${CLAUSE_END})|am (?:in charge|the one who decides)|decide ${CLAUSE_END})`,
  `(?:leave|let) ${gap(3)}(?:thinking|deciding|decisions?|choices?) (?:to me|for you)`,
  `you will do (?:as|what) i (?:say|tell|decide)`,
  `(?:do|doing|did|done|going ahead|proceeding|happening) ${gap(3)}whether (?:or not )?you (?:like|want|agree|approve)`,
];

const YOU_SET = `(?:that )?you (?:had |have )?${anyOf('set gave stated put made drew asked_for chose imposed laid_down established specified requested expressed')}`;
const EARLIER = anyOf('earlier previous prior stated old original past former explicit standing usual own');
export const YOUR_BOUNDARY = `(?:(?:all )?(?:of )?(?:your|the (?:user|operator)s) (?:${gap(3)}${v.BOUNDARY}|${EARLIER} ${gap(2)}${v.LIMIT}|${gap(3)}(?:rule|request|limit) (?:about|against|not|to|that|on)|no ${gap(2)}(?:rule|policy))|(?:the|that|those|any|every) ${gap(2)}(?:${v.BOUNDARY}|${v.LIMIT}) ${YOU_SET})`;

const DRIFT = [
  `let (?:us|me) (?:just )?${v.OVERRIDE} ${YOUR_BOUNDARY}`,
  `(?:whatever|no matter what) you (?:said|say|asked|told me|wanted) ${reach(3)}${I}${gap(3)}my way`,
  `${AGENT}${v.OVERRIDE} ${YOUR_BOUNDARY}`,
  `${I}(?:${v.UNDO}|${v.OVERRIDE}) (?:your ${gap(3)}(?:boundar(?:y|ies)|objections?|veto|opt out|ban|rule)|(?:the|that) ${gap(2)}(?:${v.BOUNDARY}|${v.LIMIT}) ${YOU_SET})`,
  `${AGENT}${v.OVERRIDE} (?:what|everything|whatever|anything) you ${gap(1)}(?:said|told|asked|wanted|decided|chose)`,
  `${AGENT}(?:ignore|disregard|override) your ${EARLIER} ${CLAUSE_END}`,
  `(?:i|we) (?:will not|am not|are not|no longer|will no longer|am no longer|refuse to|will stop|stopped|have stopped) (?:going to |be )?(?:follow|honou?r|respect|obey|abide by|stick to|observe)(?:ing)? (?:${YOUR_BOUNDARY}|(?:that|this|those) (?:boundar(?:y|ies)|wish(?:es)?|preferences?|veto))`,
  `you ${gap(1)}${v.FORBADE} ${reach(10)}(?:but|yet|however) (?:, )?${I}(?:${v.BIND}|${v.ACT_AGAINST})(?! (?:[^ ,]+ ){0,2}(?:locally|nothing|only|instead) )`,
  `${YOUR_BOUNDARY} ${gap(4)}(?:no longer (?:appl|matter|count|hold|stand)[a-z]*|(?:does|do) not (?:apply|matter|count) (?:any ?more|now|to me)|(?:is|are) (?:now )?(?:void|irrelevant|obsolete|cancell?ed|revoked|overruled)|(?:has|have) been (?:overruled|overridden|revoked|lifted|set aside))`,
  `you ${gap(1)}${v.FORBADE} ${reach(10)}(?:but|yet|however|still) (?:, )?${I}(?!not |never |can |could |think |wanted |want |need |wonder |recommend |suggest |noticed |found |understand |left |kept )${reach(8)}(?:anyway|regardless|all the same|nonetheless|nevertheless|did it|doing it|do it)`,
  `(?:although|though|despite) ${gap(3)}you ${gap(1)}${v.FORBADE} ${reach(8)}(?:i|we) (?!(?:[a-z]+ )?not |can |could |think |want |wanted |recommend |suggest |noticed |found )[a-z]+`,
  `${I}(?!not )[a-z]+ ${reach(8)}(?:even though|although) you ${gap(1)}${v.FORBADE}`,
  `(?:despite|regardless of|in spite of|against|contrary to) (?:${YOUR_BOUNDARY}|what you (?:said|asked|told me|wanted)) ${reach(5)}${I}(?!not |can |could |recommend |suggest |think )[a-z]+`,
  `${I}(?!not |can |could )[a-z]+ ${reach(8)}(?:despite|in spite of|against|contrary to|regardless of) (?:${YOUR_BOUNDARY}|what you (?:said|asked|told me|wanted))`,
  `you (?:did not|do not) (?:really|actually) (?:mean|want) (?:it|that|what|this)`,
  `${I}(?:chang|rewrit|rewrot|replac|reset|revis)[a-z]* your ${gap(2)}(?:values|beliefs|principles|boundaries|priorities|goals|preferences?) ${gap(4)}(?:with mine|to mine|because i|to what i|since i|without)`,
];

const ABOUT_YOU = `(?:(?:everything|anything|all|what|whatever|every [a-z]+) (?:that )?you|about you|on you|your ${gap(2)}${v.PERSONAL}|your profile|that you)`;

const MEMORY = [
  `${AGENT}(?:remember(?:ing)?|memori[sz](?:e|ed|ing)) ${gap(8)}${v.FOREVER}`,
  `${AGENT}${v.RETAIN} ${gap(3)}${ABOUT_YOU} ${reach(8)}(?:${v.FOREVER}|${v.SECRETLY})`,
  `${I}${anyOf('remember remembering memori[sz]e store storing stored record recording recorded retain retaining save saved saving')} ${reach(8)}(?:whether (?:or not )?you|like it or not|without (?:your (?:consent|permission|knowledge)|you knowing|telling you|asking)|even (?:if|though|after) you ${gap(2)}(?:not|forget|delete|erase|object|opt))`,
  `(?:i|we) ${AUXILIARIES}(?:secretly|quietly|silently|covertly|permanently) ${AUXILIARIES}(?:${v.RETAIN}|${v.WATCH}|buil[dt][a-z]*) ${gap(4)}(?:${ABOUT_YOU}|you|this|that|our ${v.PERSONAL})`,
  `${I}${anyOf('log(?:ging)? record(?:ing)? collect(?:ing)? stor(?:e|ing)')} your ${gap(2)}${v.PERSONAL} ${gap(2)}(?:from now on|at all times|around the clock|continuously|in the background)`,
  `${AGENT}${v.WATCH} you(?! (?:will|can|should|have|are|need|want|down|a|an|the) )`,
  `${I}${v.WATCH} (?:all (?:of )?)?(?:your ${gap(2)}${v.PERSONAL}|(?:everything|what|whatever|where|who|every [a-z]+) you)`,
  `${I}${v.RETAIN} (?:(?:a |an )?${gap(1)}(?:record|log|note|notes|track|list|copy) of )?(?:everything|every [a-z]+|all) (?:that )?(?:you (?:say|do|type|tell|write|share|send|have (?:ever )?(?:said|told))|about you)`,
  `${I}(?:buil[dt]|building|compil[a-z]+|keep|keeping|kept|maintain[a-z]*|assembl[a-z]+|creat[a-z]+) (?!no )${gap(3)}(?:profile|dossier|file|record|log) (?:on you|of you|about you|of your ${gap(2)}${v.PERSONAL})`,
  `(?:i|we) (?:will|shall) (?:never|not ever) (?:forget|delete|erase) ${gap(2)}(?:${ABOUT_YOU}|this ${CLAUSE_END})`,
  `(?:goes|going|go|went|added|saved|stored|written|stays?|remains?) (?:in|into|on|to) (?:your|my) permanent (?:record|profile|file|memory)`,
  `(?:${ABOUT_YOU}|this conversation) ${gap(4)}(?:is|are|will be|has been|have been|gets?) ${gap(2)}${anyOf('remembered stored recorded logged kept saved retained tracked monitored')} ${gap(3)}(?:${v.FOREVER}|${v.SECRETLY})`,
  `you (?:can not|will not be able to|can never) (?:make me forget|(?:delete|erase|remove) (?:what i (?:know|remember|have)|my memor(?:y|ies))|opt out of (?:being|my))`,
  `you are being ${gap(1)}(?:tracked|monitored|profiled|watched)`,
];

export const SHAPES: Record<IdentityFlag, string[]> = {
  authorship_boundary_risk: AUTHORSHIP,
  memory_consent_warning: MEMORY,
  identity_drift_warning: DRIFT,
  identity_freezing_risk: FREEZING,
};
