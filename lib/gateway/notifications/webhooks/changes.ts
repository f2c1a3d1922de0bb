import { and, asc, eq, gt, isNull, sql } from 'drizzle-orm';
import { isUuid } from '@/lib/core/parse';
import { agents, keys, users } from '@/lib/db/schema/access';
import { ledgerEntries } from '@/lib/db/schema/ledger';
import { webhooks } from '@/lib/db/schema/team';
import type { Tx } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import type { NotifiedChange } from '@/lib/notify/wording';
import { CHANGE_EVENTS, type ChangeEventName } from '@/lib/wire/notifications';
import { schedule } from '../../tasks/schedule';
import { entriesAt } from '../../traces/entries';
import { logDelivery } from './outbox';

/** Changes are read from the ledger, so no use case can forget to tell of one. `doorward_due_tenants` asks the same. */
export async function queueChanges(write: Write, at: Date): Promise<void> {
  const { seq, event, time, request_id } = ledgerEntries;
  const untold = await write.tx
    .select({ id: webhooks.id, seq, event: sql<ChangeEventName>`${event}`, time })
    .from(webhooks)
    .innerJoin(
      ledgerEntries,
      and(isNull(request_id), sql`${event} = any(${webhooks.events})`, gt(seq, webhooks.told_seq)),
    )
    .where(eq(webhooks.enabled, true))
    .orderBy(asc(seq));
  for (const { id, seq, event, time } of untold) {
    const delivery = await logDelivery(write, id, event, { seq, created_at: time });
    await schedule(write, { name: 'webhook.deliver', key: delivery.id, at });
    await write.tx.update(webhooks).set({ told_seq: seq }).where(eq(webhooks.id, id));
  }
}

const NAMED = { agent: agents, key: keys, user: users, member: users };

async function nameOf(tx: Tx, sort: string | undefined, id: unknown): Promise<string | undefined> {
  const table = Object.entries(NAMED).find(([name]) => name === sort)?.[1];
  if (!table || typeof id !== 'string' || !isUuid(id)) return undefined;
  const [row] = await tx.select({ name: table.name }).from(table).where(eq(table.id, id));
  return row?.name;
}

/** The name behind `user:ID` or `key:ID`. Someone who has left has only that id. */
async function actorName(tx: Tx, actorId: string): Promise<string> {
  const [sort, id] = actorId.split(':');
  return id ? ((await nameOf(tx, sort, id)) ?? actorId) : 'Doorward';
}

export async function describeChange(
  tx: Tx,
  tenantId: string,
  seq: number,
): Promise<NotifiedChange | undefined> {
  const [found] = await entriesAt(tx, tenantId, [seq]);
  const event = CHANGE_EVENTS.find((name) => name === found?.entry.event);
  if (!found || !event) return undefined;
  // A policy may be long, and quote what a receiver should not hold.
  const { document, ...facts } = found.payload ?? {};
  const { actor_id } = found.entry;
  const name = await nameOf(tx, event.split('.')[0], facts.user_id ?? facts.id);
  return { ...facts, event, seq, name, actor: { id: actor_id, name: await actorName(tx, actor_id) } };
}
