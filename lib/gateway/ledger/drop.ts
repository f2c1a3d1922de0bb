import { and, asc, between, gt, lte, not, or, type SQL, sql } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { ledgerEntries } from '@/lib/db/schema/ledger';
import { canExpire, requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';

/** Live requests wait for the lock while a batch goes. */
const BATCH = 500;
const DAY_SECONDS = 86_400;

const isNamedIn = (table: string, also = sql`true`) =>
  sql`exists (select from ${sql.identifier(table)} named where named.request_id = requests.id and ${also})`;

/** Why an archived request stays. A later archive looks at it again. */
function isStillNeeded(through: number, now: Date): SQL {
  const isRecent = gt(requests.created_at, secondsAfter(now, -DAY_SECONDS));
  const reasons = or(
    gt(requests.last_seq, through),
    canExpire,
    // A denial answers retries, and a loop is counted from the day's returns.
    and(sql`status = 'denied'`, gt(requests.expires_at, now)),
    and(sql`status = 'returned'`, isRecent),
    and(sql`kind = 'run' and status in ('allowed', 'redeemed') and outcome is null`, isRecent),
    isNamedIn('app_actions', sql`(queued_seq is not null or report_by is not null or awaits_frame)`),
    isNamedIn('grants', sql`named.expires_at > ${now.toISOString()}`),
    sql`exists (select from requests step where step.parent_id = requests.id and step.last_seq > ${through})`,
    ...['labels', 'label_batch_items', 'wrong_calls', 'memory_versions'].map((table) => isNamedIn(table)),
  );
  return sql`coalesce(${reasons}, false)`;
}

/** Drops the next batch after an entry. A request comes before its other entries, so it is gone before they go. */
async function dropBatch({ tx, now }: Write, after: number, through: number) {
  const entries = await tx
    .select({ seq: ledgerEntries.seq })
    .from(ledgerEntries)
    .where(between(ledgerEntries.seq, after + 1, through))
    .orderBy(asc(ledgerEntries.seq))
    .limit(BATCH);
  const last = entries.at(-1)?.seq ?? through;
  const gone = await tx
    .delete(requests)
    .where(and(between(requests.seq, after + 1, last), not(isStillNeeded(through, now))))
    .returning({ id: requests.id });
  await tx.execute(sql`select doorward_drop_archived(${after + 1}, ${last})`);
  return { last, dropped: gone.length };
}

export async function dropArchived(tenantId: string, through: number) {
  let dropped = 0;
  for (let after = 0; after < through; ) {
    const batch = await write(tenantId, (w) => dropBatch(w, after, through));
    after = batch.last;
    dropped += batch.dropped;
  }
  const kept = await withTenant(
    tenantId,
    async (tx) => await tx.$count(requests, lte(requests.seq, through)),
  );
  return { dropped, kept };
}
