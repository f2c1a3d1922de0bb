import { diffArrays } from 'diff';
import { containsMask } from '@/lib/masking';
import type { Draft } from '@/lib/wire/kinds/answer';
import { score } from './score';

/** Comparing sequences is quadratic, so longer prompts are matched only when they are the same. */
const MAX_COMPARED_LENGTH = 600;

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+|[-+*/=<>%^#]/gu) ?? [];

function similarity(one: string[], other: string[]): number {
  const [a, b] = [one.join(' '), other.join(' ')];
  if (a === b) return a === '' ? 0 : 1;
  if (Math.max(a.length, b.length) > MAX_COMPARED_LENGTH) return 0;
  const [setA, setB] = [new Set(one), new Set(other)];
  const shared = [...setA].filter((word) => setB.has(word)).length;
  const jaccard = shared / (setA.size + setB.size - shared);
  // Even identical sequences could not lift these to `refine`.
  if (jaccard < 0.6) return score(0.6 * jaccard);
  const common = diffArrays([...a], [...b])
    .filter((part) => !part.added && !part.removed)
    .reduce((sum, part) => sum + part.value.length, 0);
  return score(0.6 * jaccard + (0.4 * 2 * common) / ([...a].length + [...b].length));
}

/** One name, number or sign changes a question while barely changing its wording, so only case and spacing may differ. */
const questionOf = (prompt: string) =>
  prompt
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/ ?[?.!]{1,5}$/, '');

/** Picks the earlier answer whose prompt is most like this one, and says what it is good for. */
export function routeDraft<Past extends { prompt: string }>(
  prompt: string,
  past: Past[],
): { route: Draft['route']; similarity: number; source?: Past } {
  // Two prompts that read alike once masked may have held different secrets.
  const question = containsMask(prompt) ? '' : questionOf(prompt);
  const same = question && past.find((source) => questionOf(source.prompt) === question);
  if (same) return { route: 'reuse', similarity: 1, source: same };
  const words = wordsOf(prompt);
  let best: { similarity: number; source?: Past } = { similarity: 0 };
  for (const source of past) {
    const value = similarity(words, wordsOf(source.prompt));
    if (value > best.similarity) best = { similarity: value, source };
  }
  if (!best.source || best.similarity < 0.78) return { route: 'full_run', similarity: best.similarity };
  return { route: 'refine', ...best };
}
