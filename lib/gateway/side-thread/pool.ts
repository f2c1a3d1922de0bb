import { availableParallelism } from 'node:os';
import workerpool, { type Pool } from 'workerpool';
import { Problem } from '@/lib/core/errors';
import { log } from '@/lib/runtime/log';
import { serverSecret } from '@/lib/runtime/secrets';
import { type Lane, threads } from '.';
import { Turns } from './turns';

const TIME_LIMIT_MS = 45_000;
/** A huge input leaves a large heap behind, and ending its thread is what gives that back. */
const IDLE_MS = 30_000;

/** Reading megabytes of shell makes a tree that is soon dropped, and with less room half the time goes to copying it. */
const ROOMY = { maxYoungGenerationSizeMb: 192 };

function laneOf(script: string, waitingEach: number, idleMs?: number, resourceLimits = {}): Lane {
  const running = Math.max(1, Math.min(4, Math.floor(availableParallelism() / 2)));
  const turns = new Turns({ running, waitingEach });
  let pool: Pool | undefined;
  let idle: NodeJS.Timeout | undefined;

  function retire() {
    if (pool?.stats().activeTasks !== 0) return;
    void pool.terminate();
    pool = undefined;
  }

  return (tenantId, call) =>
    turns.take(tenantId, async () => {
      pool ??= workerpool.pool(script, {
        maxWorkers: running,
        workerType: 'thread',
        workerThreadOpts: { workerData: serverSecret(), resourceLimits },
      });
      try {
        return await pool.exec('replyTo', [call]).timeout(TIME_LIMIT_MS);
      } catch (error) {
        log.error('Work on a large input failed', { step: call.step, error });
        throw new Problem(
          413,
          'too_complex',
          'This is too large or intricate to check. Send it in smaller parts.',
        );
      } finally {
        clearTimeout(idle);
        if (idleMs) idle = setTimeout(retire, idleMs).unref();
      }
    });
}

/** Source files have threads of their own, so that they never wait behind megabytes. */
export function enableSideThreads(script: string): void {
  threads().lanes = { ordinary: laneOf(script, 256), huge: laneOf(script, 64, IDLE_MS, ROOMY) };
}
