import { and, eq, inArray, isNotNull, lt } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { logStreams } from '@/lib/db/schema/ledger';
import { requests } from '@/lib/db/schema/requests';
import { tasks } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { lineOf, readPage } from '@/lib/ledger/export';
import { readHead } from '@/lib/ledger/head';
import { type Write, write } from '@/lib/ledger/writer';
import { type LoggedEntry, type Receiver, sendLogs } from '@/lib/notify/otlp';
import { decrypt } from '@/lib/runtime/secrets';
import type { TaskHandler } from '../tasks/schedule';

/** Even escaped twice over, it passes the 1 MB that proxies commonly allow. */
const BATCH_BYTES = 256 * 1024;
/** With one call's time-out on top, it ends within the task's lease, so no second replica sends meanwhile. */
const TURN_MS = 5000;
const LONGEST_PAUSE_SECONDS = 60;

/** The ledger is the stream's queue, so a commit does nothing for it. One task at a time keeps the order. */
export async function wakeLogStream({ tx, tenant }: Write, due_at: Date): Promise<void> {
  if ((await tx.$count(logStreams, lt(logStreams.sent_seq, tenant.head_seq))) === 0) return;
  await tx
    .insert(tasks)
    .values({ tenant_id: tenant.id, name: 'log_stream.send', key: '', due_at })
    .onConflictDoNothing();
}

async function entriesAfter(tx: Tx, seq: number, head: number): Promise<LoggedEntry[]> {
  if (seq >= head) return [];
  const { rows } = await readPage(tx, seq + 1, head, BATCH_BYTES);
  const ids = rows.flatMap(({ entry }) => entry.request_id ?? []);
  const traced = await tx
    .select({ id: requests.id, traceparent: requests.traceparent })
    .from(requests)
    .where(and(inArray(requests.id, ids), isNotNull(requests.traceparent)));
  const traces = new Map(traced.map(({ id, traceparent }) => [id, traceparent]));
  return rows.map((row) => ({
    ...row.entry,
    line: lineOf(row),
    traceparent: traces.get(row.entry.request_id ?? ''),
  }));
}

/** Never skips and never gives up: whatever the receiver refuses is offered again. */
export const sendLogStream: TaskHandler = async ({ tenantId, attempt }) => {
  // What comes meanwhile gathers into a batch for the next turn.
  const { receipt: head } = await withTenant(tenantId, (tx) => readHead(tx, tenantId));
  for (const until = Date.now() + TURN_MS; Date.now() < until; ) {
    const [stream] = await withTenant(tenantId, (tx) => tx.select().from(logStreams));
    if (!stream) break;
    const entries = await withTenant(tenantId, (tx) => entriesAfter(tx, stream.sent_seq, head.seq));
    const last = entries.at(-1);
    if (!last) break;
    const receiver = JSON.parse(decrypt(stream.receiver, stream.id)) as Receiver;
    const { error, retryAfter = 0 } = await sendLogs(receiver, tenantId, entries);
    const unmoved = and(eq(logStreams.id, stream.id), eq(logStreams.sent_seq, stream.sent_seq));
    const set = { sent_seq: error ? stream.sent_seq : last.seq, last_error: error };
    const kept = await write(tenantId, async ({ tx }) =>
      tx.update(logStreams).set(set).where(unmoved).returning(),
    );
    if (kept.length === 0) break;
    if (error)
      return {
        again: secondsAfter(
          new Date(),
          Math.max(retryAfter, Math.min(2 ** (attempt - 1), LONGEST_PAUSE_SECONDS)),
        ),
      };
  }
  return undefined;
};
