import { asc, eq } from 'drizzle-orm';
import type { Actor } from '@/lib/auth/actor';
import { ledgerEntries, ledgerPayloads } from '@/lib/db/schema/ledger';
import { withTenant } from '@/lib/db/transaction';
import { withPayload } from '@/lib/ledger/erase';
import type { LedgerEvent } from '@/lib/wire/request';
import { findRequest } from './read';

/** A request's entries in the ledger, oldest first. */
export async function requestEvents(actor: Actor, id: string): Promise<LedgerEvent[]> {
  await findRequest(actor, id);
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx
      .select({ entry: ledgerEntries, body: ledgerPayloads.body })
      .from(ledgerEntries)
      .leftJoin(ledgerPayloads, withPayload)
      .where(eq(ledgerEntries.request_id, id))
      .orderBy(asc(ledgerEntries.seq)),
  );
  return rows.map(({ entry: { seq, time, event, actor_id, request_id, hash }, body }) => ({
    seq,
    time: time.toISOString(),
    event,
    actor_id,
    request_id,
    hash,
    payload: JSON.parse(body ?? 'null'),
  }));
}
