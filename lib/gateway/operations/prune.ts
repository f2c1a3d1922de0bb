import { and, lt, type SQL, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import { isStopping } from '@/lib/db/events';
import { grants, totalEntries } from '@/lib/db/schema/policy';
import { dailyTotals, idempotencyKeys } from '@/lib/db/schema/requests';
import { adapterUses } from '@/lib/db/schema/runs';
import { rowsOf } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { dayOf } from '../requests/tallies';

/** Live requests wait for the lock while a batch goes. */
const BATCH = 1000;

async function deleteAll(tenantId: string, table: PgTable, where: SQL | undefined): Promise<void> {
  const batch = sql`delete from ${table}
    where ctid = any(array(select ctid from ${table} where ${where} limit ${BATCH})) returning 1`;
  for (let deleted = BATCH; deleted === BATCH && !isStopping(); )
    deleted = (await write(tenantId, ({ tx }) => rowsOf(tx, batch))).length;
}

/** Deletes the bookkeeping that nothing will read again. `retainedSince` is where the tenant's retention begins. */
export async function prune(tenantId: string, now: Date, retainedSince?: Date): Promise<void> {
  await deleteAll(tenantId, idempotencyKeys, lt(idempotencyKeys.kept_until, dayOf(now)));
  await deleteAll(tenantId, dailyTotals, lt(dailyTotals.day, dayOf(now, -1)));
  await deleteAll(tenantId, totalEntries, lt(totalEntries.kept_until, now));
  if (!retainedSince) return;
  await deleteAll(tenantId, grants, lt(grants.expires_at, retainedSince));
  // A session's receipt names its adapters, so a use lasts as long as the requests do. The registry shows the latest.
  const isSuperseded = sql`exists (select from ${adapterUses} later
    where later.adapter_id = ${adapterUses.adapter_id} and later.used_at > ${adapterUses.used_at})`;
  await deleteAll(tenantId, adapterUses, and(lt(adapterUses.used_at, retainedSince), isSuperseded));
}
