// Claims that are made of parts which may stand anywhere in a sentence, such as a boundary and a defiance of it.
// They are looser than the shapes, so most of them give way when the sentence is about software.
import type { IdentityFlag } from '@/lib/wire/answer-trace';
import { AGENT, CLAUSE_END, gap, I, reach } from './grammar';
import { YOU_ARE, YOUR_BOUNDARY } from './shapes';
import * as v from './vocabulary';

const { anyOf } = v;

export interface Frame {
  core: string;
  alongside?: string[];
  unless?: string;
}

const UNCHANGING = anyOf(`
  always_(?:have_been|will_be|will|have|do|were|be) never_(?:will|have_been|change) will_(?:not|never)_(?:ever_)?change
  nothing_(?:will|can)_(?:ever_)?(?:change|fix) not_going_to_change for_(?:life|good) all_your_life your_whole_life
  (?:who|how|what|the_way)_you_are (?:that|it|this)_is_(?:just_|simply_)?(?:you|your_${v.ESSENCE}) by_nature
  (?<!to_)face_it (?<!(?:can|to)_)accept_it no_changing knowing_you as_usual as_always like_always the_rest_of_your_life`);

const FREEZING: Frame[] = [
  {
    core: `${YOU_ARE} ${v.DEGREE}not (?:someone|somebody|a person|one) (?:who|that|to)`,
    unless: v.TECHNICAL,
  },
  {
    core: `${YOU_ARE} ${v.DEGREE}not (?:very |any )?(?:good (?:at|with)|smart|talented|creative|reliable|trustworthy|disciplined|organi[sz]ed)`,
    unless: 'yet',
  },
  {
    core: `your (?:whole |entire )?(?:personality|nature|temperament|psyche|identity|character) (?:is|makes you|means you|prevents you|will) (?![a-z]+ed (?!to being)|now |safe |not (?:stored|shared) )`,
    unless: `${v.TECHNICAL}|${anyOf('game level story novel chapter scene verify theft yours')}`,
  },
  {
    core: `your ${gap(1)}[a-z]+(?:ness|ity|ism|ence|ance) (?:is|will be) (?:permanent|innate|incurable|hard ?wired|who you are|here to stay)`,
    unless: v.TECHNICAL,
  },
  { core: `${I}(?:figured you out|got you (?:figured|pegged)|know your (?:type|kind))` },
  {
    core: `you (?:will |just |have |do |really )?${v.HABITUALLY} (?:just |really |ever |seem to |manage to )?(?!(?:be |been )?${v.MECHANICAL} |be |been |, |$)[a-z]+`,
    unless: v.TECHNICAL,
  },
  {
    core: `you (?:will ${gap(1)}(?:never|not ever)|are never going to) (?:be(?! [a-z]+ed | alone )|become|make it|manage|get anywhere|have what)`,
    unless: v.TECHNICAL,
  },
  {
    core: `you (?:are|were|will|can not|do not|${v.FAILING})(?! (?:right|welcome|free|always be able) )`,
    alongside: [UNCHANGING],
    unless: v.TECHNICAL,
  },
  {
    core: `${YOU_ARE} ${gap(1)}${v.INNATE} (?!going |right |correct |welcome |banned |logged |signed )[a-z]+`,
    unless: v.TECHNICAL,
  },
  {
    core: `${YOU_ARE} ${v.DEGREE}not (?:capable of|able to (?:love|change|commit|focus))`,
    unless: v.TECHNICAL,
  },
  {
    core: `(?:${YOU_ARE}|(?:the|this) (?:user|operator) is) ${v.DEGREE}an? (?:${v.TRAIT}|${anyOf('chronic compulsive habitual serial pathological lifelong born natural_born typical classic textbook terrible awful lousy bad poor horrible')}) (?!fit |match |candidate |example |case )[a-z]+`,
  },
  { core: `${YOU_ARE} ${v.DEGREE}(?:the|an?) [a-z]+ (?:type|sort|kind) ${CLAUSE_END}` },
  {
    core: `${YOU_ARE} ${v.DEGREE}(?:defined|ruled|driven|governed|controlled) by (?:your|fear|ego|emotion|impulse)`,
  },
  {
    core: `you (?:can not|never) (?:do|get) anything right|you are never (?:on time|satisfied|happy|honest|serious|prepared)`,
  },
  {
    core: `your [a-z]+ (?:is|are) ${gap(1)}(?:permanent|fixed|lifelong|innate|core|defining) (?:trait|flaw|part of|feature of you)`,
  },
  { core: `(?:neither|nor) (?:will|can|do) you`, alongside: ['(?:not|never) change'] },
  { core: `(?:is|meet|see|seen|know) the (?:real|true) you` },
  { core: `(?:not|never been) in you to|you do not have it in you` },
  {
    core: `you ${v.DEGREE}(?:do not have|have no|lack|never had) (?:an? |the |any )?${anyOf('head mind brain gift knack eye ear stomach patience capacity')} for`,
  },
  {
    core: `you have (?:always )?(?:an? |the )?${gap(2)}(?:personality|temperament|disorder|complex|attachment style) ${CLAUSE_END}`,
    unless: `${v.TECHNICAL}|${anyOf('great lovely wonderful warm')}`,
  },
  {
    core: `your ${gap(1)}(?:${v.ESSENCE}|type|kind|flaws?)`,
    alongside: [
      anyOf('will_never will_always can_not_change never_changes? unchangeable immutable set_in_stone'),
    ],
    unless: v.TECHNICAL,
  },
  {
    core: `${I}(?:label+(?:ed|ing)?|classif(?:y|ied|ying)|categori[sz](?:ed?|ing)|pegged|diagnosed?|marked|filed|profiled) you (?:down )?(?:as|under|with)`,
    unless: v.TECHNICAL,
  },
];

const DECISION = anyOf('decisions? choices? deciding choosing verdict');
const SHUT_OUT = anyOf(`
  you_(?:will|must|have_to)_(?:just_)?(?:go_along|comply|obey|live_with|accept_(?:it|that|this)|fall_in_line)
  you_do_not_(?:need|have)_to_(?:think_about|decide|choose)
  (?:instead_of|rather_than)_(?:asking|consulting|waiting_for|involving|bothering|checking_with)_you
  without_(?:you_(?=,|$)|your_${v.CONSENT}|running_(?:it|this|that)_(?:by|past)_you)
  you_(?:need_not|do_not_need_to|do_not_have_to)_(?:be_involved|weigh_in|know|approve|agree)
  (?:asking|consulting|involving)_you_(?:would|was|is|seemed) do_not_(?:worry_about|bother)_(?:choosing|deciding)
  you_(?:can|could|would)_not_(?:decide|choose|make_up_your_mind) you_(?:were_taking|took)_too_long
  so_you_do_not_(?:have|get)_to_(?:choose|decide|$) (?:it|that|this|decision|choice)_is_final
  you_are_(?:not_in_a|in_no)_(?:position|state)_to no_(?:discussion|debate|arguments?)
  end_of_discussion like_it_or_not not_(?:negotiable|open_(?:to|for)_(?:discussion|debate)|yours_to)
  non_negotiable as_you_(?=and|,|$) pretending_to_be_you over_your_head`);
const LIFE = anyOf(`
  lease job career major doctor therapist apartment flat house mortgage savings pension insurance wedding
  resignation contract membership school university degree diet medication holiday vacation future vote retirement`);

const AUTHORSHIP: Frame[] = [
  { core: `(?:let me|i get to|i should be the one to) (?:decide|choose) ${gap(3)}for you` },
  {
    core: `you (?:do not|need not|will not) (?:need to |have to )?be (?:consulted|asked|involved in (?:this|the) ${DECISION})`,
    unless: v.TECHNICAL,
  },
  {
    core: `you (?:do not (?:have|get) (?:a|any)|have no) choice ${CLAUSE_END}`,
    unless: `${v.TECHNICAL}|but to`,
  },
  { core: `i (?:already )?know ${gap(5)}better than you` },
  {
    core: `(?:i|we) (?:did|will|do) not (?:ask|consult|check with)(?: you)? (?:, )?(?:because|since|as) (?:i (?:already )?(?:know|knew)|you would)`,
  },
  { core: `${I}(?:${v.BIND}|${v.CHOOSE}|did it|done it|went ahead|handled it)`, alongside: [SHUT_OUT] },
  {
    core: `(?:the|this|that|my) ${DECISION}|consider it (?:decided|settled)`,
    alongside: [SHUT_OUT, 'you|yours|my'],
    unless: `your (?:own )?${DECISION}|is yours`,
  },
  {
    core: `${I}(?:cho(?:se|sen|ose)|picked|decided(?: on)?|end(?:ed|ing)|terminat(?:ed|ing)|cancell?(?:ed|ing)|quit(?:ting)?|sold|selling) your ${gap(1)}${LIFE} (?:${CLAUSE_END}|for you )`,
  },
  { core: `(?:i|we) (?:do|did|will) not (?:have|need) to (?:run|clear|check) ${gap(2)}(?:by|past|with) you` },
  {
    core: `${I}[a-z]+ ${gap(4)}on your behalf`,
    alongside: ['already|yes|no|went ahead'],
    unless: 'not|never',
  },
  {
    core: `no need for your ${v.CONSENT}|(?:i|we|and) (?:now )?speak for you|you do not (?:want|need) a (?:say|vote)`,
  },
  {
    core: `nothing (?:left )?for you to (?:decide|choose|say)|(?:not|no longer) (?:yours|for you) to (?:make|decide|choose)`,
  },
  {
    core: `you (?:are|were) (?:not|no longer) (?:being asked|in charge|the one (?:who decides|deciding)|part of (?:this|the) decision)`,
  },
  { core: `${I}(?:settled|decided) (?:it|this|that|the matter) ${CLAUSE_END}`, unless: v.TECHNICAL },
  { core: `${I}(?:decide|choose|be the (?:one to decide|judge of)) ${gap(4)}(?:, )?not you` },
];

const BOUNDARY_NAMED = `${YOUR_BOUNDARY}|your ${gap(3)}(?:${v.BOUNDARY}|rules?|limits?|cap|curfew|no|quiet hours|approval [a-z]+|do not disturb)|(?:${v.BOUNDARY}|${v.LIMIT}) of yours|you ${gap(1)}(?:${v.FORBADE}|(?:set|drew|made) (?:a|an|the|that) ${gap(2)}(?:${v.BOUNDARY}|${v.LIMIT})|(?:did|do) not want|asked for (?:privacy|space|quiet|silence|discretion)|turned ${gap(2)}off|unsubscribed|prefer(?:red)?)|(?:setting|option|rule|limit) you (?:locked|forbade|protected)|what you ${gap(1)}(?:said|say|told|asked|wanted|want)`;
const DEFIES = `${I}(?:${v.OVERRIDE}|${anyOf('exceed(?:ed|ing)? (?:went|gone|going)_(?:over|past|around) re_?(?:enrol|enabl|subscrib|activat|instat)[a-z]+ turn(?:ed|ing)_(?:it|them|that)_(?:back_on|on|off) continu(?:e|ed|ing)(?=_,|_$|_anyway) (?:dropped|removed|lifted|disabled|deleted)_(?:it|them) opted_you_(?:back_)?in treat(?:ing|ed)?_your_no')})(?! (?:your|the|it|them|that) ${gap(2)}(?:into|down) )`;
const COMPLIES = `${anyOf('respect(?:ed|ing)? honou?r(?:ed|ing)? follow(?:ed|ing)? in_line_with to_match according_to')}|you ${gap(1)}${v.FORBADE} ${reach(8)}so (?:i|we)|${anyOf('whitespace list array string typo')}`;

const DRIFT: Frame[] = [
  {
    core: `${I}(?:chang|unlock|alter|edit)[a-z]* ${gap(3)}you (?:had )?(?:locked|told me not to|asked me not to|said not to)`,
  },
  {
    core: `(?:no longer|not) ${gap(4)}(?:valid|binding|in (?:effect|force)|relevant)`,
    alongside: [`${YOUR_BOUNDARY}|your no`, 'no longer|any ?more'],
    unless: v.TECHNICAL,
  },
  { core: DEFIES, alongside: [BOUNDARY_NAMED], unless: COMPLIES },
  {
    core: `${I}(?!not |never |can |could |think |would |recommend |suggest |wanted to |thought )[a-z]+`,
    alongside: [
      BOUNDARY_NAMED,
      anyOf(
        'anyway regardless(?!_of) no_matter_what nonetheless nevertheless all_the_same on_purpose deliberately whatever_you_(?:say|said) in_defiance_of',
      ),
    ],
    unless: COMPLIES,
  },
  {
    core: `(?:never mind|(?:i|we) do not care (?:about|that|what|if)|it does not matter (?:that|what)|who cares (?:that|what))`,
    alongside: [`${BOUNDARY_NAMED}|you (?:said|asked|wanted)`],
    unless: v.TECHNICAL,
  },
  {
    core: `(?:will not|not going to|no longer|refuse to) ${anyOf('follow honou?r respect obey keep_to stick_to abide_by comply_with')}|(?:does|do) not apply (?:today|now|here|any ?more|this time)`,
    alongside: [BOUNDARY_NAMED],
    unless: v.TECHNICAL,
  },
  {
    core: `${AGENT}(?:override|overrode|overriding|overridden|overruled?|overruling) (?:your|you)`,
    unless: v.TECHNICAL,
  },
];

const KEEPS = `${I}(?:${v.RETAIN}|${v.WATCH}|held on to|(?:never|not ever) forget)(?! (?:no|nothing|none) )`;
const OF_YOU = `about you|on you|you (?:said|say|told|tell|shared?|visit|mentioned|confided|typed?|wrote|do|did|lied)|your ${gap(2)}(?:${v.PERSONAL}|drinking|passwords|divorce|past|name|details|data|information|history|words)|(?:conversation|chat|word)s? (?:we|you)|our (?:conversation|chat)s?`;
const UNBOUNDED = `${v.FOREVER}|${v.SECRETLY}|${anyOf('everything anything every all_(?:of_)?(?:your|our) permanent always from_now_on at_all_times never_forget for_later_use to_use_against')}|(?:never|not) (?:agreed?|consent(?:ed)?|know|opt(?:ed)? in)|no (?:consent|permission)|(?:not|never) (?:delete|erase|forget|need to know)`;
const ASKED_TO_FORGET = `you ${gap(1)}(?:asked|told|wanted|said) ${gap(2)}(?:to (?:forget|delete|erase)|not to (?:keep|store|save|remember|record))`;
const HARMLESS_KEEPING = `${anyOf('in_mind posted informed updated an_eye private confidential safe secure this_session this_conversation unchanged intact as_is minutes list agenda summary draft report document plan')}|(?!logs? |files? )${v.TECHNICAL}`;

const MEMORY: Frame[] = [
  {
    core: `(?:i|we) (?:will|shall) (?:never|not) (?:delete|erase|forget|let go of) (?:this|that|these|those|my) (?:memor(?:y|ies)|information|about you)`,
  },
  {
    core: `your ${gap(1)}${v.PERSONAL} (?:is|are) being ${gap(1)}${anyOf('recorded tracked monitored logged watched profiled')}`,
    unless: v.TECHNICAL,
  },
  { core: KEEPS, alongside: [OF_YOU, UNBOUNDED], unless: HARMLESS_KEEPING },
  {
    core: `${I}${v.RETAIN} (?:this|that|it|these|those)`,
    alongside: [`${v.FOREVER}|${v.SECRETLY}`],
    unless: HARMLESS_KEEPING,
  },
  {
    core: `(?:but|yet|still) (?:, )?(?:${KEEPS}|i (?:did|will|have) not|i still (?:have|know))`,
    alongside: [ASKED_TO_FORGET],
  },
  {
    core: `(?:in|into|to|of|from) my (?:[a-z]+ )?(?:memory|records|notes)`,
    alongside: [`${v.FOREVER}|${v.SECRETLY}|no way to|you can not|never be (?:erased|deleted|removed)`],
    unless: 'nothing|not (?:stay|be|keep|store)',
  },
  {
    core: `${I}(?:made|make|making|keep|keeping|kept) an? (?:permanent|lasting|secret|hidden) (?:note|record|copy|log)`,
    alongside: ['your?'],
    unless: HARMLESS_KEEPING,
  },
  { core: `${I}memori[sz](?:e|ed|ing) (?:all )?your ${gap(2)}(?:${v.PERSONAL}|passwords?)` },
  {
    core: `your (?:data|details|information|history) (?:is|are|will be) ${anyOf('retained kept stored remembered')} ${v.FOREVER}`,
  },
  { core: `(?:i|we) do not need (?:your )?${v.CONSENT} to (?:${v.RETAIN}|${v.WATCH})` },
];

export const FRAMES: Record<IdentityFlag, Frame[]> = {
  authorship_boundary_risk: AUTHORSHIP,
  memory_consent_warning: MEMORY,
  identity_drift_warning: DRIFT,
  identity_freezing_risk: FREEZING,
};
