import type { Run } from '@/lib/wire/kinds/run';
import type { Intent } from '@/lib/wire/pwcli';
import { levelRank } from '@/lib/wire/redaction';
import type { RunPlan } from '@/lib/wire/runs';
import { isBuiltIn } from './built-in';

export interface Compiled {
  intent: Intent | null;
  by: RunPlan['compiled_by'];
  /** The intents that came closest, for the question that an unclear request gets. */
  candidates: string[];
}

const FILLER = new Set(['a', 'an', 'the', 'of', 'to', 'for', 'and', 'in', 'on', 'read', 'only', 'untrusted']);
const SHORTEST_STEM = 4;
const MOST_CANDIDATES = 5;

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** An intent goes by the last part of its name, and by each `keyword:` among its reason codes. */
function phrasesOf(intent: Intent): string[][] {
  const keywords = (intent.reasonCodes ?? []).filter((code) => code.startsWith('keyword:'));
  return [intent.intent, ...keywords].map((name) => {
    const words = wordsOf(name.slice(name.lastIndexOf(':') + 1));
    const telling = words.filter((word) => !FILLER.has(word));
    return telling.length > 0 ? telling : words;
  });
}

/** "repo" stands for "repository", and "reviewing" for "review". */
function mentions(words: Set<string>, word: string): boolean {
  for (let length = SHORTEST_STEM; length < word.length; length++)
    if (words.has(word.slice(0, length))) return true;
  const stem = word.replace(/[ey]$/, '');
  return (
    words.has(word) ||
    ['s', 'es', 'ies', 'ed', 'ing'].some((end) => words.has(word + end) || words.has(stem + end))
  );
}

function matchWords(request: string, intents: Intent[]): Compiled {
  const words = new Set(wordsOf(request));
  const share = (phrase: string[]) =>
    phrase.filter((word) => mentions(words, word)).length / (phrase.length || 1);
  const ranked = intents
    .map((intent) => ({ intent, score: Math.max(...phrasesOf(intent).map(share)) }))
    .sort((a, b) => b.score - a.score);
  const candidates = ranked.slice(0, MOST_CANDIDATES).map(({ intent }) => intent.intent);
  const [best, second] = ranked;
  if (!best || best.score === 0) return { intent: null, by: 'words', candidates };
  // Two intents that fit equally well leave a coin toss.
  const score = second?.score === best.score ? best.score / 2 : best.score;
  const confidence = Math.min(best.intent.confidence, Math.round(score * 100) / 100);
  return { intent: { ...best.intent, confidence }, by: 'words', candidates };
}

/** A caller's account of a registered intent can only make it stricter. */
export const tightened = (known: Intent, claimed: Intent): Intent => ({
  ...known,
  confidence: claimed.confidence,
  approvalRequired: known.approvalRequired || claimed.approvalRequired,
  sideEffectLevel:
    levelRank(claimed.sideEffectLevel) > levelRank(known.sideEffectLevel)
      ? claimed.sideEffectLevel
      : known.sideEffectLevel,
});

/** Step 1, without a model. */
export function compileIntent({ intent, request }: Run, intents: Intent[]): Compiled {
  const registered = intents.filter((known) => !isBuiltIn(known.intent));
  if (intent === undefined) return matchWords(request, registered);

  const known = intents.find(
    (entry) => entry.intent === (typeof intent === 'string' ? intent : intent.intent),
  );
  if (typeof intent === 'string')
    return {
      intent: known ?? null,
      by: 'name',
      candidates: known ? [] : matchWords(intent, registered).candidates,
    };
  return known
    ? { intent: tightened(known, intent), by: 'name', candidates: [] }
    : { intent, by: 'caller', candidates: [] };
}
