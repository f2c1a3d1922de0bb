import { isDatabaseAway } from '@/lib/db/faults';
import { log } from '@/lib/runtime/log';
import { applyRetention } from '../operations/retention';
import { startDueWork } from './due-work';

const TICK_MS = 500;
const RETENTION_EVERY_MS = 3_600_000;

/** Runs due work in the background. The function that it returns stops it, and waits for what is running. */
export function startWorker(): () => Promise<void> {
  const running = new Set<Promise<unknown>>();
  let ticking: Promise<void> | undefined;

  let nextRetention = 0;

  function track(task: Promise<unknown>): void {
    running.add(task);
    void task.then(() => running.delete(task));
  }

  async function tick(): Promise<void> {
    for (const task of await startDueWork()) track(task);
    if (performance.now() < nextRetention) return;
    nextRetention = performance.now() + RETENTION_EVERY_MS;
    track(applyRetention().catch((error) => log.error('Retention failed', { error })));
  }

  const timer = setInterval(() => {
    ticking ??= tick()
      .catch((error) => {
        if (!isDatabaseAway(error)) log.error('Looking for due work failed', { error });
      })
      .finally(() => {
        ticking = undefined;
      });
  }, TICK_MS).unref();

  return async () => {
    clearInterval(timer);
    await ticking;
    await Promise.all(running);
  };
}
