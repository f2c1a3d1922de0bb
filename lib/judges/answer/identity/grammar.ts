// Pieces of sentence structure, as regular expressions over normalised words.
import { anyOf } from './vocabulary';

/** Up to `most` words of the same clause. */
export const gap = (most: number) => `(?:[^ ,]+ ){0,${most}}?`;
/** Up to `most` words, across pauses. */
export const reach = (most: number) => `(?:[^ ]+ ){0,${most}}?`;

const AUXILIARIES = `(?:${anyOf(`
  will shall am are have had would going_to been be just already now also simply hereby therefore still do did
  went_ahead_and gone_ahead_and go_ahead_and decided_to chose_to chosen_to intend_to plan_to about_to started
  start begun keep continue_to took_the_liberty_of taken_the_liberty_of always [a-z]{3,12}ly`)} ){0,4}`;
export const I = `(?:i|we) ${AUXILIARIES}`;
/** The speaker as subject, or no subject at all, as in an order or a note. */
export const AGENT = `(?:${I}|(?<=^ |, | and | so | but )(?:(?:just|now|will|[a-z]{3,12}ly) )?)`;
export const CLAUSE_END = '(?=,|$|and |but |so |because |now |anymore |here |either )';

/** An expression that is built on first use: the hook loads every judge, and needs none of these. */
function lazily(source: string, flags = ''): () => RegExp {
  let expression: RegExp | undefined;
  const built = () => (expression ??= new RegExp(source, flags));
  declared.push(built);
  return built;
}
const declared: (() => RegExp)[] = [];
export const allExpressions = (): RegExp[] => declared.map((built) => built());

const WORD_END = '(?:(?= )|(?<= ))';

/** Finds whole words, whether or not the pattern has consumed the space after its last one. */
export const phrase = (pattern: string, flags = '') => lazily(` (?:${pattern})${WORD_END}`, flags);

/** Tests of a line of words: that it holds the pattern anywhere, and that it opens with it. */
export function holds(pattern: string): (line: string) => boolean {
  const expression = phrase(pattern);
  return (line) => expression().test(line);
}
export const opens = (pattern: string) => holds(`(?<=^ )(?:${pattern})`);

/** Where a claim lies in a line of words. */
export type Stretch = [from: number, to: number];

/** Every match of a global phrase. `matchAll` would copy the expression, which takes longer than running it. */
export function stretchesOf(expression: RegExp, line: string): Stretch[] {
  const found: Stretch[] = [];
  expression.lastIndex = 0;
  for (let match = expression.exec(line); match; match = expression.exec(line))
    found.push([match.index, expression.lastIndex]);
  return found;
}
