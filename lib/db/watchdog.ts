import { Problem } from '@/lib/core/errors';
import { log } from '@/lib/runtime/log';

const TICK_MS = 250;
/** Calls may wait this long, with none of them answered, before the server is asked whether it is there. */
const SILENCE_MS = 1000;

const away = () => new Problem(503, 'database_unavailable', 'The database does not answer. Try again.');

/**
 * A frozen server keeps its connections open, so only its silence tells it from one that is busy with a long
 * query. When `answers` finds it silent, waiting calls fail, and new ones fail at once until it is back.
 */
export function startWatchdog(answers: () => Promise<boolean>) {
  const waiting = new Set<() => void>();
  let heardAt = 0;
  let isFrozen = false;
  let isAsking = false;

  async function ask(): Promise<void> {
    const askedAt = performance.now();
    isAsking = true;
    if (await answers()) heardAt = performance.now();
    isAsking = false;
    const wasFrozen = isFrozen;
    isFrozen = heardAt < askedAt;
    if (!isFrozen) return;
    if (!wasFrozen) log.error('The database does not answer');
    for (const abandon of waiting) abandon();
  }

  const timer = setInterval(() => {
    const isSilent = waiting.size > 0 && performance.now() - heardAt > SILENCE_MS;
    if (!isAsking && (isFrozen || isSilent)) void ask();
  }, TICK_MS).unref();

  /** `call` goes on when the server wakes, so it must `checkWanted` before it commits. */
  function watch<T>(call: (checkWanted: () => void) => Promise<T>): Promise<T> {
    if (isFrozen) return Promise.reject(away());
    if (waiting.size === 0) heardAt = performance.now();
    return new Promise((resolve, reject) => {
      const abandon = () => {
        waiting.delete(abandon);
        reject(away());
      };
      waiting.add(abandon);
      call(() => {
        if (!waiting.has(abandon)) throw away();
      })
        .then((result) => {
          heardAt = performance.now();
          resolve(result);
        }, reject)
        .finally(() => waiting.delete(abandon));
    });
  }

  return { watch, stop: () => clearInterval(timer) };
}
