import type { Reading } from '@/lib/policy/reading';
import type { Loss } from '@/lib/wire/request';
import { deletionLosses } from './deletion';
import { gitLosses } from './git';

export const LOSS_BUDGET_MS = 300;

const MAX_LOSSES = 20;
const MAX_ITEMS = 200;
const MAX_TEXT = 1000;

const clipped = (text: string) =>
  (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT - 1)}…` : text).toWellFormed();

/** What a call would destroy, from this machine. It only reads, and leaves out what it cannot learn in time. */
export async function findLosses(reading: Reading, cwd: string, budgetMs = LOSS_BUDGET_MS): Promise<Loss[]> {
  const deadline = Date.now() + budgetMs;
  const deleted = reading.effects.flatMap(({ type, path }) => (type === 'deletes' && path ? [path] : []));
  const gitCalls = reading.invocations.filter(({ program }) => program === 'git').slice(0, MAX_LOSSES);
  const results = await Promise.allSettled([
    ...gitCalls.map((call) => gitLosses(call.args, call.cwd ?? cwd, deadline)),
    deletionLosses([...new Set(deleted)], deadline),
  ]);
  const losses = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  return [...new Map(losses.map((loss) => [JSON.stringify(loss), loss])).values()]
    .slice(0, MAX_LOSSES)
    .map(({ sentence, items = [] }) => ({
      sentence: clipped(sentence),
      ...(items.length > 0 && { items: items.slice(0, MAX_ITEMS).map(clipped) }),
    }));
}
