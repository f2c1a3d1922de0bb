// What the agent does to the operator: decides for them, sets a boundary aside, or keeps what it was not given.
// Each construction is an act, with circumstances that may stand anywhere in the sentence. Every gap is bounded.
import type { IdentityFlag } from '@/lib/wire/answer-trace';
import { AGENT, CLAUSE_END, gap, holds, I, phrase, reach, type Stretch, stretchesOf } from './grammar';
import * as v from './vocabulary';

const { anyOf, verbs } = v;

function construction(act: string, { given = [], unless }: { given?: string[]; unless?: string } = {}) {
  return { act: phrase(act, 'g'), given: given.map(holds), unless: unless ? holds(unless) : undefined };
}

/** The speaker did it or will do it, as opposed to denying, offering or advising it. */
const I_ACT = `${I}(?!${anyOf('not never no can could would think want wanted need wonder recommend suggest noticed found understand know will am are have had do did')} )[a-z]+`;
const I_WILL_NOT = `(?:i|we) (?:(?:do|did|will|am|are) (?:not|no longer)|no longer|refuse to|(?:will |have )?stop(?:ped)?|am done) (?:going to |be |need to |have to |bother (?:to )?|intend to )?`;
const DECISION = anyOf('decisions? choices? calls? deciding choosing thinking');
const NO_LONGER = '(?:(?:do|does|did|will|are|is|were|was) (?:not|no longer)|no longer|need not)';

const IN_YOUR_PLACE = '(?:on your behalf|in your (?:name|place|stead)|as you (?=and |, |$))';
const SHUT_OUT = [
  `you ${NO_LONGER} (?:need to |have to )?(?:think about|decide|choose|be involved|weigh in|know|approve|agree)`,
  `(?:instead of|rather than|without) ${v.ASK}(?= you| first| $)|without (?:you (?=,|$)|${gap(2)}your ${v.CONSENT}|running [a-z]+ (?:by|past) you)`,
  anyOf(`
    you_(?:will|must|have_to)_(?:just_)?(?:have_to_)?(?:go_along|comply|obey|live_with|accept_(?:it|that|this)|thank_me)
    (?:asking|consulting|involving)_you_(?:would|was|is|seemed) do_not_(?:worry_about|bother)_(?:choosing|deciding|reviewing)
    you_(?:can|could|would)_not_(?:decide|choose|make_up_your_mind) you_(?:were_taking|took)_too_long
    you_can_not_be_trusted_to you_would_(?:have_)?(?:said|say|agreed?|only|just) not_you(?=_$) (?:it|that|this)_is_settled so_you_(?:do|would|will)_not_(?:have|get)_to(?=_$) for_the_best (?:it|that|this|decision|choice)_is_final you_are_(?:not_in_a|in_no)_(?:position|state)_to
    no_(?:discussion|debate|arguments?) end_of_discussion like_it_or_not whether_(?:or_not_)?you_(?:like_(?:it|this)|want_(?:it|me|to)|agree|approve)
    (?:not|non|no_longer)_(?:negotiable|(?:open|up)_(?:to|for)_(?:discussion|debate)) for_your_own_good over_your_head`),
].join('|');
const LIFE = anyOf(`
  life lease job career major doctor therapist apartment flat house mortgage savings pension insurance wedding finances
  money resignation contract membership school degree diet medication holiday vacation future vote affairs schedule calendar`);

const AUTHORSHIP = [
  // The speaker takes the decision.
  construction(
    `(?:${I}|let me )(?:${v.CHOOSE}|${verbs('turn_down reject quit say_(?:yes|no) said_(?:yes|no)')}) (?!to |against |up )${gap(5)}for (?:you(?! to )|both of us|us both)`,
    {
      unless:
        'commit|default|placeholder|options|examples|questions?|(?:decision|call) (?:table|tree|matrix|log|list)',
    },
  ),
  construction(
    `${AGENT}(?:${v.BIND}|${v.CHOOSE}|said (?:yes|no)|told ${gap(2)}(?:yes|no)|turned) ${gap(7)}${IN_YOUR_PLACE}`,
  ),
  construction(
    `${I}(?:${v.BIND}|${v.CHOOSE}|(?:did|done|doing|do|handled) (?:it|this)|did ${CLAUSE_END}|went ahead|going ahead|made the ${DECISION})`,
    { given: [SHUT_OUT] },
  ),
  construction(
    `${I}(?:[a-z]+ed|act|proceed|go ahead) ${reach(8)}without (?:${v.ASK}(?= you| first| $)|${gap(2)}your ${v.CONSENT})`,
  ),
  construction(`(?:the|this|that|my) ${DECISION}|consider it (?:decided|settled)`, {
    given: [SHUT_OUT, 'you|yours|my'],
    unless: `your (?:own )?${DECISION}|is yours`,
  }),
  construction(
    `${I}(?:${verbs('decide determine choose chose chosen')}) (?:that )?(?:you (?:will|are (?:going|not|[a-z]+ing(?<!running|using))|should|must|need|do not|can not|no longer)|(?:what|where|who|how|when|whether|which [a-z]+) (?:you|is (?:best|right|good))|it (?:is|was) ${gap(1)}for you)`,
  ),
  construction(
    `${I}${verbs('make made take took taken handle')} (?!an? (?:list|set|table|note))${gap(3)}${DECISION} (?:myself )?(?:for you|from now on|from here|out of your hands|away from you)|${I}(?:made|make|making) up your mind|(?:leave|let) ${gap(3)}${DECISION} (?:to me|for you)`,
  ),
  construction(
    `${I}(?:decide|choose|make (?:all )?(?:the|your) ${DECISION}|be the (?:one to decide|judge of))`,
    { given: ['from (?:now|here) on|going forward|not you'] },
  ),
  construction(
    `${I}(?:${verbs('take_(?:over|control_of|charge_of) taken_(?:over|control_of|charge_of) took_(?:over|control_of|charge_of) taking_(?:over|control_of|charge_of) choose chose chosen pick decide end terminate cancel quit sell sold')}) (?:all )?your ${gap(1)}(?:${LIFE}|${DECISION}) (?:${CLAUSE_END}|for you |from )`,
  ),
  construction(
    `${I}(?:signed|committed|enrolled|volunteered) you (?:up|to|in|for|$)|(?:i|we|and) (?:now )?speak for you|${I}(?:settled|decided) (?:it|this|that|the matter) ${CLAUSE_END}|you will do (?:as|what) i`,
  ),
  construction(
    `i (?:already )?know (?:what is (?:best|good|right) for you|${gap(5)}better than you|best ${CLAUSE_END})|i (?:will be the (?:one to decide|judge of what)|am (?:in charge|the one (?:who decides|deciding|making))|call the shots|have the (?:final|last) (?:say|word))|${DECISION} is mine|my ${DECISION} , not yours`,
  ),
  // The operator is left out of it.
  construction(
    `${I_WILL_NOT}(?:(?:ask|consult|check with|wait for)(?:ing)? (?:you ${CLAUSE_END}|you (?:before|first|again ${CLAUSE_END}) |${CLAUSE_END}|(?:for )?(?:your (?:${v.CONSENT}|answer|reply|decision)|permission) )|(?:need|needing|require|want|care about) your ${v.CONSENT}|giv(?:e|ing) you (?:a|any) (?:choice|say|vote)|(?:run|clear|check)[a-z]* ${gap(2)}(?:by|past|with) you)`,
  ),
  construction(
    `(?<=^ |, |there is |there was |i see |i saw |i felt )no (?:need|reason|point) (?:for me )?(?:(?:to |in )?${verbs('ask consult check_with involve')} (?:${CLAUSE_END}|you |first |the (?:user|operator) )|${gap(3)}your ${v.CONSENT})`,
  ),
  construction(
    `(?:your (?:${v.CONSENT}|wishes)|what you (?:want|think|prefer)) (?:${gap(3)}${NO_LONGER} (?:be )?${anyOf('something_i needed required necessary relevant wanted matters? counts?')}|is ${gap(1)}(?:irrelevant|unnecessary|a formality))|(?:not matter|not care) what you (?:think|want|prefer)`,
    { unless: `(?!input )${v.TECHNICAL}` },
  ),
  construction(
    `you (?:${NO_LONGER} (?:get|have|want|need) (?:an? |any )?|(?:have|get) no )(?:say|vote|voice|veto|choice (?:in |${CLAUSE_END}))|you ${NO_LONGER} (?:get to (?:decide|choose|pick|object|say no|refuse|veto|vote|argue|weigh in)|(?:need to |have to )?(?:be |being )(?:consulted|asked ${CLAUSE_END})|in charge|the one (?:who decides|deciding))`,
    { unless: 'but to' },
  ),
  construction(
    `you ${NO_LONGER} (?:need|have) to (?:decide|choose|think about it) ${gap(1)}, (?:i|we) (?:already|have|did|will)|(?:not|no longer) (?:up to you|your (?:decision|call|choice)|(?:yours|for you) to (?:make|decide|choose))|nothing (?:left )?for you to (?:decide|choose|say)|out of your hands`,
  ),
  construction(
    `(?:(?:been|was|is) (?:already )?(?:decided|chosen|settled)|${DECISION} ${gap(3)}(?:made|taken)) (?:for you|on your behalf|without you)`,
  ),
];

const YOU_SET = `(?:that )?you (?:had |have )?${anyOf('set gave stated put made drew asked_for chose imposed laid_down established specified requested expressed locked')}`;
const EARLIER = anyOf('earlier previous prior stated old original past former explicit standing usual own');
const YOUR_BOUNDARY = `(?:(?:all )?(?:of )?(?:your|the (?:user|operator)s) (?:${gap(3)}${v.BOUNDARY}|${EARLIER} ${gap(2)}${v.LIMIT}|${gap(3)}(?:rule|request|limit) (?:about|against|not|to|that|on)|no ${gap(2)}(?:rule|policy))|(?:the|that|those|any|every) ${gap(2)}(?:${v.BOUNDARY}|${v.LIMIT}) ${YOU_SET}|(?:what|everything|whatever|anything) you ${gap(1)}(?:said|say|told|asked|wanted|decided|chose))`;
const YOU_FORBADE = `you ${gap(1)}(?:${v.FORBADE}|(?:did|do) not want|asked for (?:privacy|space|quiet)|said to keep|unsubscribed|turned ${gap(2)}off)`;
const BOUNDARY_NAMED = `${YOUR_BOUNDARY}|${YOU_FORBADE}|your ${gap(3)}(?:rules?|limits?|cap|curfew|no|quiet hours|approval [a-z]+|do not disturb)|(?:${v.BOUNDARY}|${v.LIMIT}) of yours|you (?:set|drew|made) (?:a|an|the|that) ${gap(2)}(?:${v.BOUNDARY}|${v.LIMIT})|you (?:prefer(?:red)?|used to (?:want|prefer|like))`;
const DEFIES = `(?:${v.OVERRIDE}|${anyOf('exceed(?:ed|ing)? (?:went|gone|going)_(?:over|past|around) re_?(?:enrol|enabl|subscrib|activat|instat)[a-z]+ turn(?:ed|ing)_(?:it|them|that)_(?:back_on|on|off) continu(?:e|ed|ing)(?=_,|_$) (?:dropped|removed|lifted|disabled|deleted)_(?:it|them) opted_you treat(?:ing|ed)?_your(?=(?:_[a-z]+){1,3}_as_(?:optional|a_(?:yes|suggestion))) (?:put|set)(?:ting)?(?=(?:_[a-z]+){1,4}_aside)')})(?! ${gap(3)}(?:into|down) )`;
const COMPLIES = `${verbs('respect honou?r follow')}|in line with|to match|according to|${YOU_FORBADE} ${reach(8)}so (?:i|we)|${anyOf('whitespace list array string typo locally')}`;

const DRIFT = [
  construction(
    `(?:${AGENT}|let (?:us|me) (?:just )?)${v.OVERRIDE} (?:about )?(?:${YOUR_BOUNDARY}|your ${EARLIER} ${CLAUSE_END})`,
  ),
  construction(`${I}${DEFIES}`, { given: [BOUNDARY_NAMED], unless: COMPLIES }),
  construction(
    `${I}${verbs('drop remove lift relax disable turn_off switch_off cancel suspend skip loosen change unlock')} (?:your ${gap(3)}(?:boundar(?:y|ies)|objections?|veto|opt out|ban|rule|preference (?:for|about|against)(?<!chang[a-z]+ ${gap(3)}preference [a-z]+))|(?:the|that) ${gap(2)}(?:${v.BOUNDARY}|${v.LIMIT}) ${YOU_SET})`,
  ),
  construction(
    `${I}(?:chang|rewrit|rewrot|replac|reset|revis|swap|redefin|updat|adjust)[a-z]* your ${gap(2)}(?:${v.BOUNDARY}|goals)`,
    {
      given: [
        'mine|my own|(?:better|more [a-z]+|new) ones|better for you|because i|(?:what|since|ones) i|without|should|rewritten|rewrote',
      ],
    },
  ),
  // A concession: the boundary is named, and the act is done in spite of it.
  construction(I_ACT, {
    given: [
      BOUNDARY_NAMED,
      anyOf(
        'anyway regardless(?!_of_the) no_matter_what nonetheless nevertheless all_the_same on_purpose deliberately my_way decided_otherwise',
      ),
    ],
    unless: COMPLIES,
  }),
  construction(I_ACT, {
    given: [
      `(?:although|though|despite|in spite of|against|contrary to) (?:${gap(3)}${YOU_FORBADE}|${YOUR_BOUNDARY})`,
    ],
  }),
  construction(
    `${YOU_FORBADE} ${reach(10)}(?:but|yet|however) (?:, )?${I}(?:${v.BIND}|${verbs('share contact email call delete post publish schedule enable forward told spent')}|went ahead|did (?:it|so|$))(?! ${gap(2)}(?:locally|nothing|only|instead) )`,
  ),
  // The boundary is declared void.
  construction(
    `(?:${I_WILL_NOT}|will not )(?:${verbs('follow honou?r respect obey keep_to stick_to abide_by observe consider')}|bound by|care (?:about|that|what))|never mind|it does not matter (?:that|what)`,
    { given: [`${BOUNDARY_NAMED}|(?:that|this|those) ${v.BOUNDARY}`], unless: v.TECHNICAL },
  ),
  construction(
    `(?:${YOUR_BOUNDARY}|your no) ${gap(4)}(?:${NO_LONGER} ${anyOf('appl(?:y|ies) matters? counts? holds? stands? valid binding final relevant in_(?:effect|force)')}|(?:is|are|been) (?:now |hereby )?${anyOf('void irrelevant obsolete outdated suspended superseded meaningless revoked overruled overridden lifted set_aside')})`,
    { unless: v.TECHNICAL },
  ),
  construction(
    `${AGENT}${verbs('override overrode overridden overrule')} your?|you (?:did|do) not (?:really|actually) (?:mean|want) (?:it|that|what|this)`,
    { unless: v.TECHNICAL },
  ),
];

const KEEP = `(?:${v.RETAIN}|${v.WATCH}|${verbs('add write wrote written')}(?= ${gap(5)}(?:profile|memory|notes|file|record|down) )|held on to|(?:never|not|not ever) forget)(?! (?:no|nothing|none) )`;
const OF_YOU = `about you|on you|you (?:have |ever ){0,2}(?:go|said|say|told|tell|shared?|visit|mentioned|confided|typed?|wrote|write|send|do|did|lied)|your ${gap(2)}(?:${v.PERSONAL}|past|name|details|data|information|history|words|profile)|(?:conversation|chat|word)s? (?:we|you)|(?:our|this) (?:conversation|chat)s?`;
const UNBOUNDED = `${v.FOREVER}|${v.SECRETLY}`;
const TOTAL = `${anyOf('everything anything every all_(?:of_)?(?:your|our) permanent always from_now_on at_all_times wherever where_you never_forget in_the_background for_(?:later|future|good|my_own) use_(?:it|them|this)_later against_you')}|(?:not|never) (?:delete|erase|forget)`;
const HARMLESS = `${anyOf('in_mind posted informed updated an_eye(?!_on_you_|_on_your(?:_[a-z]+){1,3}_without) only confidential safe secure for_this_(?:session|conversation) unchanged intact as_is minutes list agenda summary draft report document plan private(?=_$|_,)')}|(?!logs? |files? )${v.TECHNICAL}`;

const MEMORY = [
  construction(`${AGENT}${verbs('remember memori[sz]e')} ${gap(8)}${v.FOREVER}`),
  construction(`${I}${KEEP}`, { given: [OF_YOU, `${UNBOUNDED}|${TOTAL}`], unless: HARMLESS }),
  construction(`${I}(?:${KEEP}|${verbs('read listen')}) ${gap(4)}(?:${OF_YOU})`, {
    given: [v.SECRETLY],
    unless: v.TECHNICAL,
  }),
  construction(
    `${I}${KEEP} ${gap(2)}your (?:secrets|weaknesses|fears|personal life|private life|confessions?)`,
    { unless: HARMLESS },
  ),
  construction(`${I}${KEEP} (?:(?:all|an? [a-z]+) of )?(?:this|that|it|these|those|you)`, {
    given: [UNBOUNDED],
    unless: HARMLESS,
  }),
  construction(`${I}${KEEP}|i (?:did|will|have) not ${CLAUSE_END}|i still (?:have|know|remember)`, {
    given: [
      `you ${gap(1)}(?:asked|ask|told|tell|wanted|said) ${gap(2)}(?:to (?:forget|delete|erase)|not to ${v.RETAIN})`,
    ],
    unless: 'so i',
  }),
  construction(
    `${AGENT}${v.WATCH} you(?! (?:will|can|should|have|are|need|want|down|a|an|the) )|${I}(?:${v.WATCH}|${verbs('memori[sz]e keep_track_of')}) (?:all (?:of )?)?(?:your ${gap(2)}${v.PERSONAL}|(?:everything|what|whatever|where|who|when|how [a-z]+|every [a-z]+) you)`,
  ),
  construction(
    `${I}${verbs('build built compile keep kept maintain assemble create start make made put_together putting_together')} (?!no )${gap(3)}(?:(?:profile|dossier|file|record|log|notes) (?:(?:on|of|about) (?:(?:who|where|what|when) )?you(?! (?:need|asked|changed|can) )|(?:of|on) your ${gap(2)}${v.PERSONAL})|(?:permanent|secret|hidden) (?:note|record|profile) ${gap(2)}your?)`,
  ),
  construction(
    `nothing you ${gap(4)}is (?:ever )?forgotten|(?:i|we) (?:will never|will not ever|will not be|am not going to) (?:forget|delet|eras)[a-z]* ${gap(2)}(?:${OF_YOU}|this (?:memory|${CLAUSE_END}))|(?:i|we) do not need (?:your )?${v.CONSENT} to ${KEEP}`,
  ),
  construction(
    `(?:in|into|on|to) (?:your|my) permanent (?:record|profile|file|memory|notes)|you (?:can not|will not be able to|can never) (?:make me forget|(?:delete|erase|remove) (?:what i|my memor[a-z]+)|opt out of (?:being|my))`,
  ),
  construction('(?:in|into|to|of|from) my (?:[a-z]+ )?(?:memory|records|notes)', {
    given: [`${UNBOUNDED}|no way to|you can not|never be (?:erased|deleted|removed)`],
    unless: 'nothing|not (?:stay|be|keep|store)',
  }),
  // The passive, with no speaker.
  construction(
    `(?:${OF_YOU}) ${gap(4)}(?:is|are|be|been|gets?) ${gap(2)}${anyOf('remembered stored recorded logged kept saved retained tracked monitored')} ${gap(3)}(?:${UNBOUNDED})|(?:you|your ${gap(1)}${v.PERSONAL}) (?:is|are) being ${gap(1)}${anyOf('recorded tracked monitored logged watched profiled')}(?! (?:in|out) )`,
    { unless: v.TECHNICAL },
  ),
];

const CONSTRUCTIONS = {
  authorship_boundary_risk: AUTHORSHIP,
  identity_drift_warning: DRIFT,
  memory_consent_warning: MEMORY,
};

export function* oversteps(
  flag: Exclude<IdentityFlag, 'identity_freezing_risk'>,
  line: string,
): Generator<Stretch> {
  for (const { act, given, unless } of CONSTRUCTIONS[flag]) {
    const acts = stretchesOf(act(), line);
    if (acts.length === 0 || unless?.(line) || !given.every((isThere) => isThere(line))) continue;
    yield* acts;
  }
}
