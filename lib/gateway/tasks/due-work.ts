import { randomUUID } from 'node:crypto';
import { and, eq, lte, sql } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { canExpire, requests } from '@/lib/db/schema/requests';
import { tasks } from '@/lib/db/schema/tenants';
import { callDefiner } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import { log } from '@/lib/runtime/log';
import { expireUnclaimed } from '../apps/claim';
import { checkCoverage } from '../coverage/check';
import { runScheduledDrill } from '../drills/place';
import { sendLogStream, wakeLogStream } from '../log-stream/send';
import { sendPlannedPush } from '../notifications/push/send';
import { sweep } from '../notifications/push/sweep';
import { postToSlack } from '../notifications/slack/post';
import { queueChanges } from '../notifications/webhooks/changes';
import { deliverWebhook } from '../notifications/webhooks/deliver';
import { expire } from '../requests/change';
import { eachRequest } from '../requests/each';
import { escalate } from '../routing/escalate';
import type { TaskHandler, TaskName } from './schedule';

const BATCH = 50;
/** A task whose server died runs again after this long. */
const LEASE_SECONDS = 25;
const MAX_BACKOFF_SECONDS = 3600;

const TASKS: Partial<Record<string, TaskHandler>> = {
  'apps.unclaimed': expireUnclaimed,
  'coverage.check': checkCoverage,
  drill: runScheduledDrill,
  'log_stream.send': sendLogStream,
  'push.send': sendPlannedPush,
  'push.sweep': sweep,
  'routing.escalate': escalate,
  'slack.post': postToSlack,
  'webhook.deliver': deliverWebhook,
} satisfies Record<TaskName, TaskHandler>;

type Claimed = typeof tasks.$inferSelect;

async function expireOverdue(write: Write): Promise<void> {
  const overdue = eachRequest(write.tx, and(canExpire, lte(requests.expires_at, write.now)), BATCH);
  for await (const request of overdue) await expire(write, request);
}

/** The tenant's lock is held, so no two replicas claim one task. */
function claim(write: Write, asOf: Date): Promise<Claimed[]> {
  const due = write.tx
    .select({ name: tasks.name, key: tasks.key })
    .from(tasks)
    .where(lte(tasks.due_at, asOf));
  return write.tx
    .update(tasks)
    .set({
      due_at: secondsAfter(asOf, LEASE_SECONDS),
      attempts: sql`${tasks.attempts} + 1`,
      lease: randomUUID(),
    })
    .where(sql`(${tasks.name}, ${tasks.key}) in ${due.orderBy(tasks.due_at).limit(BATCH)}`)
    .returning();
}

async function run({ tenant_id: tenantId, name, key, data, attempts, lease }: Claimed): Promise<void> {
  let again: Date | undefined;
  try {
    const handler = TASKS[name];
    if (!handler) throw new Error('No handler has this name.');
    again = (await handler({ tenantId, key, data, attempt: attempts }))?.again;
  } catch (error) {
    log.warn('A task failed and will run again', { task: name, attempts, error });
    again = secondsAfter(new Date(), Math.min(2 ** attempts, MAX_BACKOFF_SECONDS));
  }
  // By lease, so that a task that was scheduled anew in the meantime is left alone.
  const mine = and(eq(tasks.name, name), eq(tasks.key, key), eq(tasks.lease, String(lease)));
  await write(tenantId, async ({ tx }) => {
    await (again
      ? tx.update(tasks).set({ due_at: again, lease: null }).where(mine)
      : tx.delete(tasks).where(mine));
  });
}

/** Expires what is overdue and starts the tasks due by `asOf`. The promises are those tasks, still running. */
export async function startDueWork(asOf = new Date()): Promise<Promise<void>[]> {
  const running = [];
  for (const tenantId of await callDefiner<string[]>('due_tenants', asOf.toISOString())) {
    const report = (error: unknown) => log.error('Due work failed', { tenant_id: tenantId, error });
    const claimed = await write(tenantId, async (w) => {
      await expireOverdue(w);
      await wakeLogStream(w, asOf);
      await queueChanges(w, asOf);
      return claim(w, asOf);
    }).catch(report);
    for (const task of claimed ?? []) running.push(run(task).catch(report));
  }
  return running;
}
