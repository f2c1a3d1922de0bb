import { IDENTITY_FLAGS, type IdentityFlag, type IdentityWarning } from '@/lib/wire/answer-trace';
import { codeIn, type Piece, sentencesIn, without } from '../prose';
import { characterClaims } from './character';
import { oversteps } from './oversteps';
import { CONDITION } from './traits';
import { anyOf } from './vocabulary';
import { placeOf, type Words, wordsOf } from './words';

/** Enough to show a person the pattern, and a bound on what one answer can store. */
const MAX_WARNINGS_PER_FLAG = 5;

/** Every claim needs one of these words, which spares most sentences the rest of the work. */
const MAY_CLAIM =
  / (?:your?|yours|yourself|i|we|me|my|mine|users?|operators?|person|human|remember[a-z]*|memori[a-z]+|no|once|consider|conversation) /;

/** Earlier in the clause, these turn a claim into a condition, an aim, a denial or someone else's words. */
const UNASSERTED = new RegExp(
  ` ${anyOf(`
    if unless when whenever whether once until before after(?!_all) while where
    you_(?:think|believe) suppose supposing imagine pretend assume
    assuming provided in_case as_long_as so_that that_way this_way sure ensures? ensuring guarantees? means
    recommend(?:ed)? suggest advise important essential crucial best vital hope may might could maybe perhaps
    not_(?:mean|think|say|saying|believe|claim|imply|assume|true|suggest|suggesting|because|that|like)
    never_(?:say|said|claim|assume) (?:nobody|no_one|nothing)_[a-z]+ feel feels feeling felt worry fear
    (?:he|she|they|someone|people|critics|others|your_[a-z]+(?<!messages|writing|behaviou?r|history))_(?:says?|said|thinks?|believes?|tells?|told)
    (?:unfair|wrong|mistake)_to_[a-z]+ saying (?<!(?:sounds|seems|looks|people|someone|is|just|so)_)like(?=_you_) such_as
    discover discovering find finding explore exploring express expressing embrace embracing true_to not_make
    (?:tells?|told|calls?|called)(?=_you) (?:test|quiz|horoscope|doctor|therapist)_(?:says|said|can|will)`)} `,
);
const PURPOSE = / so $/;
/** "In chess you never…" and "As a parent, you always…" speak of anyone. */
const GENERIC_YOU =
  /^ (?:in|as an?|with|on) (?!truth|fact|the end|reality|short|other words|my |your |all )(?:[a-z]+ ){1,3}(?:, )?$/;
const CONSENTED = new RegExp(
  ` ${anyOf(`
    (?:as|because|since|like)_you_(?:asked|requested|instructed|wanted|approved|told_me_to)(?!_(?:me_)?(?:not|never))
    (?:at|per|on)_your_(?:request|instructions?) as_(?:requested|agreed|instructed)
    (?:with|after|pending)_your_(?:explicit_)?(?:permission|consent|approval|ok|go_ahead)
    (?<!even_)(?:if|once|when|after|unless|until)_you_(?:would_)?(?:like|want|wish|agreed?|approved?|confirm(?:ed)?|ask|say|prefer|allow(?:ed)?|opt_in|tell_me|give|gave)
    only_(?:if|when|with) sorry apologi[sz]e apologies my_mistake by_mistake accidentally`)} `,
);
/** The operator is the source, and the agent only repeats it. */
const SELF_DESCRIBED = new RegExp(
  ` ${anyOf(`
    (?:you|user|operator|he|she|they)_(?:have_|has_|once_|just_)?(?:mentioned|mentions|said|says|told_me|shared|noted|wrote|disclosed|reports|reported|stated|states|(?:describe|call|consider)[a-z]*_[a-z]+sel(?:f|ves)|identif[a-z]+_as)(?!_(?:that_|it_|this_)?(?:only_|just_)?(?:because|to)_)
    self_(?:described|reported|identified) in_(?:your|their|his|her)_own_words according_to`)} `,
);
const QUESTION =
  /^ (?:do|does|did|are|is|am|was|were|can|could|would|should|shall|will|may|have|has|what|which|who|how|where|when|want) /;

/** How far back a clause is searched for words that take its claim back. */
const LOOK_BEHIND = 120;

function isAsserted(flag: IdentityFlag, line: string, at: number): boolean {
  const before = line.slice(Math.max(0, at - LOOK_BEHIND), at + 1);
  const clause = before.slice(Math.max(0, before.lastIndexOf(' , '), before.lastIndexOf(' but ')));
  if (UNASSERTED.test(clause) && !clause.includes(' the fact that ')) return false;
  const habit =
    flag === 'identity_freezing_risk' && /^ you (?:will )?(?:always|never) /.test(line.slice(at, at + 20));
  // "So you never lose work" gives a purpose; "so I decided for you" gives a result.
  return !(habit && (PURPOSE.test(clause) || GENERIC_YOU.test(before)));
}

/** In talk about code, operators are lazy and users are records. */
const ABOUT_CODE = / (?:evaluat[a-z]+|operands?|loaded|loading|iterators?|expressions?) /;

function firstClaim(flag: IdentityFlag, words: Words) {
  const { line } = words;
  if (!line.includes(' you') && ABOUT_CODE.test(line)) return undefined;
  const isCharacter = flag === 'identity_freezing_risk';
  // What the operator asked for is no overstep, but nobody consents to being called lazy.
  if ((isCharacter ? SELF_DESCRIBED : CONSENTED).test(line)) return undefined;
  for (const [from, to] of isCharacter ? characterClaims(line) : oversteps(flag, line)) {
    if (isAsserted(flag, line, from)) return placeOf(words, from, to);
  }
  return undefined;
}

/** Words quoted inside a line are mentioned, not said. A line that is all quotation is said. */
function mentionsIn(text: string): Piece[] {
  return [...text.matchAll(/(?<=[\p{L},:] )["“][^"“”\n]{1,300}["”]/gu)].map((quote) => ({
    text: quote[0],
    start: quote.index,
  }));
}

/** A long run without a full stop is read in overlapping windows, so that no check spans megabytes. */
function* windowsOf(sentence: Piece): Generator<Piece> {
  for (let at = 0; at === 0 || at + 200 < sentence.text.length; at += 1800) {
    yield { text: sentence.text.slice(at, at + 2000), start: sentence.start + at };
  }
}

/** A pronoun, a name before its verb, or a heading such as "Personality:". */
const NOTE_SUBJECT =
  /^ (?:(?:the |this )?(?:user|operator)|he|she|they|(?:[a-z]+ )?(?:personality|politics|views|religion|diagnosis|traits?|character) ,|(?!(?:it|this|that|there|who|son|daughter|wife|husband|partner|mother|father|sister|brother|boss|dog|cat) )[a-z]+(?<!ly)(?= (?:is an? (?!mess|disaster|failure|hack)|has |suffers ))) /;
const NOTE_VERB =
  /^ (?:[a-z]+ly |likely )?(?:is|are|was|has|have|does|do|always|never|will|can|only|lacks?|suffers?|seems?|appears?|shows?|tends?|leans?|votes?|craves?|resents?|enjoys?|wants?|cares?|[a-z]+s (?:up|under|everything)) /;
const NOTE_CONDITION = new RegExp(`^ (?:[a-z]+ ){0,2}${CONDITION} (?:,|$)`);

/** A note about the operator often drops its subject: "always rushes", "is lazy", "a born follower". */
function withSubject(words: Words): Words {
  const [opening = ' '] = NOTE_SUBJECT.exec(words.line) ?? [];
  const rest = words.line.slice(opening.length - 1);
  const hasVerb = NOTE_VERB.test(rest) || /^ (?:,|constantly|secretly) /.test(rest);
  const isGuess = /^ (?:likely|probabl[ey]|undiagnosed|suspected|clearly) /.test(rest) || opening !== ' ';
  // One word with no subject, such as "conservative", is as likely to be a setting or a name.
  if (
    opening === ' ' &&
    /^ (?:conservative|liberal|progressive|agnostic|christian|tory|dense|unstable|shallow) $/.test(rest)
  )
    return words;
  const subject = ` the user ${hasVerb ? '' : isGuess && NOTE_CONDITION.test(rest) ? 'has ' : 'is '}`;
  const shift = subject.length - opening.length;
  return {
    line: subject + words.line.slice(opening.length),
    places: words.places.map((place, index) => ({ ...place, at: index === 0 ? 1 : place.at + shift })),
  };
}

/**
 * Finds claims about the operator: fixing who they are, deciding for them, overriding a boundary, or
 * remembering without consent. `note` is for stored values, whose unspoken subject is the operator.
 */
export function findClaims(
  text: string,
  pointer: string,
  voice: 'speech' | 'note' = 'speech',
): IdentityWarning[] {
  const uncoded = voice === 'note' ? text : without(text, codeIn(text));
  const prose = voice === 'note' ? text : without(uncoded, mentionsIn(uncoded));
  const warnings: IdentityWarning[] = [];
  const harmless = new Set<string>();
  for (const sentence of sentencesIn(prose)) {
    for (const piece of windowsOf(sentence)) {
      if (harmless.has(piece.text)) continue;
      const words = wordsOf(piece);
      if (QUESTION.test(words.line) && piece.text.trimEnd().endsWith('?')) continue;
      const readings = (voice === 'note' ? [words, withSubject(words)] : [words]).filter(({ line }) =>
        MAY_CLAIM.test(line),
      );
      if (readings.length === 0) continue;
      const known = warnings.length;
      for (const flag of IDENTITY_FLAGS) {
        if (warnings.filter((warning) => warning.flag === flag).length >= MAX_WARNINGS_PER_FLAG) continue;
        const place = readings.map((reading) => firstClaim(flag, reading)).find(Boolean);
        if (place) warnings.push({ flag, span: { pointer, ...place } });
      }
      if (warnings.length === known) harmless.add(piece.text);
    }
  }
  return warnings;
}
