import { randomUUID } from 'node:crypto';
import { and, desc, eq, inArray, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { conflict, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { storable } from '@/lib/db/schema/columns';
import { labelBatches, labelBatchItems, labelItems } from '@/lib/db/schema/labels';
import { requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import { teacherModel } from '@/lib/models/teacher';
import type { Batch, BatchBody, Desk } from '@/lib/wire/labels';
import { filterCondition } from '../requests/read';
import { gatherItems, isLabellable, mostInformative, ofItem } from './items';

const MOST_BATCHES = 200;

/** The condition that a request is in this batch. */
export async function inBatch(tx: Tx, id: string): Promise<SQL> {
  if ((await tx.$count(labelBatches, eq(labelBatches.id, id))) === 0) throw notFound('batch');
  const members = tx.select({ id: labelBatchItems.request_id }).from(labelBatchItems);
  return inArray(requests.id, members.where(eq(labelBatchItems.batch_id, id)));
}

/** Sets aside the most informative unlabelled requests that match, under a name. */
export async function createBatch(actor: Actor, { filter, size, ...body }: BatchBody): Promise<Batch> {
  requireScope(actor, 'label');
  const name = storable(maskText(body.name));
  const matching = await withTenant(actor.tenantId, (tx) => filterCondition(tx, filter));
  await gatherItems(actor.tenantId, matching);
  return write(actor.tenantId, async ({ tx, tenantId: tenant_id, now }) => {
    if ((await tx.$count(labelBatches, eq(labelBatches.name, name))) > 0)
      return conflict('name_taken', 'A batch of this name exists already.');
    if ((await tx.$count(labelBatches)) >= MOST_BATCHES)
      return conflict('too_many_batches', `There are ${MOST_BATCHES} batches. Delete one first.`);
    const members = await tx
      .select({ request_id: labelItems.request_id })
      .from(labelItems)
      .innerJoin(requests, ofItem)
      .where(and(isLabellable, isNull(labelItems.label_id), matching))
      .orderBy(...mostInformative)
      .limit(size);
    if (members.length === 0) return conflict('empty_batch', 'No unlabelled request matches this filter.');
    const id = randomUUID();
    await tx.insert(labelBatches).values({ id, tenant_id, name, created_at: now });
    await tx
      .insert(labelBatchItems)
      .values(members.map((member) => ({ ...member, tenant_id, batch_id: id })));
    return {
      id,
      name,
      total: members.length,
      labelled: 0,
      awaiting_second: 0,
      created_at: now.toISOString(),
    };
  });
}

/** Its labels stay. */
export async function deleteBatch(actor: Actor, id: string): Promise<{ id: string }> {
  requireScope(actor, 'label');
  if (!isUuid(id)) throw notFound('batch');
  return write(actor.tenantId, async ({ tx }) => {
    const [deleted] = await tx
      .delete(labelBatches)
      .where(eq(labelBatches.id, id))
      .returning({ id: labelBatches.id });
    return deleted ?? notFound('batch');
  });
}

export function readDesk(actor: Actor): Promise<Desk> {
  requireScope(actor, 'label', 'read');
  const model = teacherModel();
  return withTenant(actor.tenantId, async (tx) => {
    const batches = await tx
      .select({
        id: labelBatches.id,
        name: labelBatches.name,
        created_at: labelBatches.created_at,
        total: sql<number>`count(${labelBatchItems.request_id})::int`,
        labelled: sql<number>`count(${labelItems.label_id})::int`,
        awaiting_second: sql<number>`(count(${labelItems.label_id}) filter (where ${labelItems.open}))::int`,
      })
      .from(labelBatches)
      .leftJoin(labelBatchItems, eq(labelBatchItems.batch_id, labelBatches.id))
      .leftJoin(labelItems, eq(labelItems.request_id, labelBatchItems.request_id))
      .groupBy(labelBatches.id)
      .orderBy(desc(labelBatches.created_at));
    return {
      labelled: await tx.$count(labelItems, isNotNull(labelItems.label_id)),
      disputed: await tx.$count(labelItems, and(eq(labelItems.disputed, true), isNotNull(labelItems.shape))),
      batches: batches.map((batch) => ({ ...batch, created_at: batch.created_at.toISOString() })),
      teacher: model ? { model } : null,
    };
  });
}
