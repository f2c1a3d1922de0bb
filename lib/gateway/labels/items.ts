import { setImmediate } from 'node:timers/promises';
import { and, desc, eq, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import { sha256 } from '@/lib/core/canonical';
import { conflict, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { type ItemRow, labelItems } from '@/lib/db/schema/labels';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { textOf } from '@/lib/engine';
import { type Write, write } from '@/lib/ledger/writer';
import { isUnsure, shapeOf } from '@/lib/policy/labelling/shape';
import { keyedHash } from '@/lib/runtime/secrets';
import type { Proposal } from '@/lib/wire/proposal';
import { isReal, wasApproved } from '../policy/scan';

const LATEST = 1000;
const PAGE = 100;
const EXCERPT = 300;

export type Labellable = RequestRow & { proposal: Proposal };

export const isLabellable = and(isReal, isNull(requests.erased_at));

/** A person let through what the policy stopped, or said that the stop was wrong. */
const isOverruled = sql`(${requests.decision} <> 'ALLOW' and (${wasApproved}
  or exists (select 1 from wrong_calls w where w.tenant_id = requests.tenant_id and w.request_id = requests.id)))`;

const isShapeLabelled = sql`exists (select 1 from label_items alike where alike.tenant_id = label_items.tenant_id
  and alike.shape = label_items.shape and alike.label_id is not null)`;

/** For a query that joins items to their requests. */
export const mostInformative = [
  desc(isOverruled),
  desc(labelItems.unsure),
  isShapeLabelled,
  desc(labelItems.seq),
];

export const ofItem = eq(requests.id, labelItems.request_id);

/** A number from 0 to 1 that is always the same for the same text. */
export const drawFor = (text: string): number => Number.parseInt(sha256(text).slice(0, 8), 16) / 2 ** 32;

export function excerptOf(proposal: Proposal): string {
  const text = textOf(proposal);
  return text.length > EXCERPT ? `${text.slice(0, EXCERPT).toWellFormed()}…` : text;
}

/** Throws what a caller should be told of a request that cannot be labelled. */
export async function labellable(tx: Tx, id: string): Promise<Labellable> {
  const [request] = isUuid(id) ? await tx.select().from(requests).where(eq(requests.id, id)) : [];
  if (!request) throw notFound('request');
  if (request.origin === 'drill') throw conflict('drill', 'A drill is made up, so it is not labelled.');
  const { proposal } = request;
  if (!proposal) throw conflict('erased', 'This request was erased, so there is nothing to label.');
  return { ...request, proposal };
}

export function itemFor(
  { tenant_id, id, seq, kind, decision, rule_ids, proposal, verdict }: Labellable,
  assessment = verdict.raw_assessment ?? verdict.assessment,
) {
  const setting = proposal.kind === 'tool_call' && [proposal.tool, proposal.context?.environment];
  const likeness = JSON.stringify([tenant_id, kind, decision, rule_ids, setting, shapeOf(textOf(proposal))]);
  const shape = keyedHash('label-shape', likeness);
  return { tenant_id, request_id: id, seq, shape, assessment, unsure: isUnsure(assessment) };
}

export async function ensureItem({ tx }: Write, request: Labellable): Promise<ItemRow> {
  const [known] = await tx.select().from(labelItems).where(eq(labelItems.request_id, request.id));
  const [item] = known ? [known] : await tx.insert(labelItems).values(itemFor(request)).returning();
  if (!item) throw new Error('An item that was just made is gone.');
  return item;
}

async function unseenAmongLatest(tx: Tx, where: SQL | undefined): Promise<string[]> {
  const rows = await tx
    .select({ id: requests.id, item: labelItems.request_id })
    .from(requests)
    .leftJoin(labelItems, ofItem)
    .where(and(isLabellable, isNull(labelItems.label_id), where))
    .orderBy(desc(requests.seq))
    .limit(LATEST);
  return rows.filter(({ item }) => item === null).map(({ id }) => id);
}

/** Brings to the desk the latest unlabelled requests, and the latest that a person overruled. */
export async function gatherItems(tenantId: string, where?: SQL): Promise<void> {
  const ids = await withTenant(tenantId, async (tx) => [
    ...new Set([
      ...(await unseenAmongLatest(tx, where)),
      ...(await unseenAmongLatest(tx, and(isOverruled, where))),
    ]),
  ]);
  for (let start = 0; start < ids.length; start += PAGE) {
    await setImmediate();
    await write(tenantId, async ({ tx }) => {
      const rows = await tx
        .select()
        .from(requests)
        .where(inArray(requests.id, ids.slice(start, start + PAGE)));
      const items = rows.flatMap(({ proposal, ...row }) => (proposal ? itemFor({ ...row, proposal }) : []));
      if (items.length > 0) await tx.insert(labelItems).values(items).onConflictDoNothing();
    });
  }
}

export const isFreeFor = (reviewerId: string, now: Date): SQL =>
  sql`(${labelItems.leased_to} is null or ${labelItems.leased_to} = ${reviewerId}
    or ${labelItems.leased_until} <= ${now.toISOString()})`;

/** Unlabelled requests of the item's shape that nobody else has in hand. */
export const duplicatesOf = (item: ItemRow, reviewerId: string, now: Date) =>
  and(
    eq(labelItems.shape, item.shape ?? ''),
    sql`${labelItems.request_id} <> ${item.request_id}`,
    isNull(labelItems.label_id),
    isFreeFor(reviewerId, now),
  );
