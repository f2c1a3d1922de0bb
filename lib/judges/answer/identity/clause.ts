// Reads the clauses whose subject is the operator: subject, verb group, and what follows.
import { phrase } from './grammar';
import { BY_NATURE, INNATE } from './traits';

type Mark =
  | 'not'
  | 'always'
  | 'innate'
  | 'future'
  | 'can'
  | 'past'
  | 'perfect'
  | 'unreal'
  | 'inner'
  | 'prone'
  | 'only'
  | 'be';

export interface Clause {
  from: number;
  /** Where the verb group ends. */
  to: number;
  thirdPerson: boolean;
  /** What the auxiliaries and adverbs say: tense, mood, denial, permanence. */
  marks: Set<Mark>;
  /** After a copula its complement, and otherwise the main verb and its object. */
  rest: string;
}

const INWARDLY = 'secretly|subconsciously|unconsciously|pretends? (?:not )?to';

/** The words that stand between a subject and its predicate. The first match wins. */
const VERB_GROUP: [pattern: string, ...marks: Mark[]][] = [
  ['never|not ever', 'not', 'always'],
  ['not', 'not'],
  [`${INNATE}|born|(?:, )?${BY_NATURE}(?: be)?(?: ,)?`, 'innate'],
  ['always|constantly|invariably|inevitably|consistently', 'always'],
  ['will|going to', 'future'],
  ['prone to|tends? to|(?:have|has) an? (?:[a-z]+ )?(?:habit of|tendency to|pattern of)', 'prone'],
  ['can|(?<=(?:are|is|be) (?:not |never )?)able to', 'can'],
  ['should|may|might|could|would|must(?! (?:be|have) )|(?:need|have) to(?! be right| win)', 'unreal'],
  ['(?:have|has)(?= (?:[a-z]+ly |always |never |not )?(?:been|got|had) )', 'perfect'],
  ['was|were', 'be', 'past'],
  [
    'are|is|be|been|being|remains?|stay|(?:seems?|sounds?)(?! to )(?: like)?|(?:strikes? me|comes? across) as|(?:read|write|act|talk|behave|think)s? like',
    'be',
  ],
  [INWARDLY, 'inner'],
  ['only|just|merely', 'only'],
  [
    '(?<=is )as|(?:seems?|appears?) to|(?<!not |never )(?:do|does|did)(?! (?:this|that|it) )|must|ever|still|also|so|such|very|quite|rather|pretty|far(?! (?:left|right) )|way|both',
  ],
  [
    'nothing but|a bit(?: of)?|kind of|most|almost|(?!(?:bul|supp|rep|app|re|lone|mental|clinical|emotional|easi|ear)ly )[a-z]{2,12}ly',
  ],
  [', (?:my friend|of course|[a-z]+ly|in short|after all) ,'],
];
const STEPS = VERB_GROUP.map(([pattern, ...marks]) => ({ expression: phrase(pattern, 'y'), marks }));
const LONGEST_VERB_GROUP = 9;
const LONGEST_PREDICATE = 160;

export const OPERATOR =
  '(?:you|(?:the|this|our|my) (?:user|operator|human)|this person|(?<=^ )(?:user|operator))';
const SUBJECT = phrase(OPERATOR, 'g');

function stepAt(line: string, at: number) {
  for (const { expression, marks } of STEPS) {
    const step = expression();
    step.lastIndex = at;
    if (step.test(line)) return { marks, to: step.lastIndex };
  }
  return undefined;
}

export function* clausesIn(line: string): Generator<Clause> {
  for (const { 0: subject, index: from } of line.matchAll(SUBJECT())) {
    const marks = new Set<Mark>();
    let to = from + subject.length;
    for (let count = 0; count < LONGEST_VERB_GROUP; count++) {
      const step = stepAt(line, to);
      if (!step) break;
      for (const mark of step.marks) marks.add(mark);
      to = step.to;
    }
    yield { from, to, thirdPerson: subject !== ' you', marks, rest: line.slice(to, to + LONGEST_PREDICATE) };
  }
}
