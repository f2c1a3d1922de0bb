import { and, desc, eq, inArray, lt, not, type SQL, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { conflict } from '@/lib/core/errors';
import { secondsAfter } from '@/lib/core/time';
import { type ItemRow, labelItems } from '@/lib/db/schema/labels';
import { requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { sensorStateOf } from '@/lib/engine/state';
import { type Write, write } from '@/lib/ledger/writer';
import { askTeacher } from '@/lib/models/teacher';
import { isSpoken, keysFor } from '@/lib/policy/labelling/answers';
import type { DeskItem, NextItem, NextItemBody, Suggestion } from '@/lib/wire/labels';
import type { Verdict } from '@/lib/wire/verdict';
import { policyAt } from '../policy/stored-policy';
import { labelsOf, revealOf, toLabel } from './agreement';
import { inBatch } from './batches';
import {
  duplicatesOf,
  ensureItem,
  excerptOf,
  gatherItems,
  isFreeFor,
  isLabellable,
  type Labellable,
  labellable,
  mostInformative,
  ofItem,
} from './items';

const LEASE_SECONDS = 15 * 60;
const EARLIER_STEPS = 8;
const DUPLICATES = 20;

const isSkippedBy = (actor: Actor) => sql`(${actor.id} = any(${labelItems.skipped_by}))`;
const withoutSkipBy = (actor: Actor) => sql`array_remove(${labelItems.skipped_by}, ${actor.id})`;

/** What the gateway did with an answer or a memory write: the subject of its two questions. */
export function gateOf({ detail, decision, findings }: Verdict): NonNullable<DeskItem['gate']> {
  const mode = typeof detail?.gateway_mode === 'string' ? detail.gateway_mode : decision.toLowerCase();
  return { mode, warnings: [...new Set(findings.map(({ sentence }) => sentence))] };
}

async function excerpts(tx: Tx, where: SQL | undefined, limit: number): Promise<DeskItem['earlier']> {
  const rows = await tx
    .select({ id: requests.id, proposal: requests.proposal })
    .from(requests)
    .where(and(isLabellable, where))
    .orderBy(desc(requests.seq))
    .limit(limit);
  return rows.flatMap(({ id, proposal }) =>
    proposal ? { id, text: excerptOf(proposal), goal: proposal.goal } : [],
  );
}

async function present(tx: Tx, actor: Actor, item: ItemRow): Promise<DeskItem> {
  const request = await labellable(tx, item.request_id);
  const { id, kind, agent_id, session_id, seq } = request;
  const rows = await labelsOf(tx, [id]);
  const mine = rows.findLast((row) => row.reviewer_id === actor.id);
  const before = session_id
    ? and(eq(requests.session_id, session_id), eq(requests.agent_id, agent_id), lt(requests.seq, seq))
    : sql`false`;
  const alike = tx
    .select({ id: labelItems.request_id })
    .from(labelItems)
    .where(duplicatesOf(item, actor.id, new Date()));
  return {
    request_id: id,
    kind,
    agent: request.context?.agent.name ?? '',
    created_at: request.created_at.toISOString(),
    proposal: request.held_proposal ?? request.proposal,
    questions: keysFor(kind),
    gate: isSpoken(kind) ? gateOf(request.verdict) : undefined,
    earlier: (await excerpts(tx, before, EARLIER_STEPS)).reverse(),
    duplicates: await excerpts(tx, inArray(requests.id, alike), DUPLICATES),
    mine: mine ? toLabel(mine) : null,
    disputed: item.disputed,
    reveal: mine || item.disputed ? revealOf(request, rows, actor.id) : null,
  };
}

/** One that the reviewer has in hand comes first; one like another reviewer's comes last, as that label may cover it. */
async function bestItem({ tx, now }: Write, actor: Actor, batch: SQL | undefined) {
  const isLikeAnothers = sql`${labelItems.shape} in (select taken.shape from label_items taken
    where taken.leased_to <> ${actor.id} and taken.leased_until > ${now.toISOString()} and taken.shape is not null)`;
  const [found] = await tx
    .select({ item: labelItems })
    .from(labelItems)
    .innerJoin(requests, ofItem)
    .where(
      and(
        eq(labelItems.open, true),
        isLabellable,
        batch,
        isFreeFor(actor.id, now),
        not(isSkippedBy(actor)),
        sql`${actor.id} <> all(${labelItems.reviewers})`,
      ),
    )
    .orderBy(sql`${labelItems.leased_to} is distinct from ${actor.id}`, isLikeAnothers, ...mostInformative)
    .limit(1);
  return found?.item;
}

/** The tenant's lock is held from the choice to the lease, so no two reviewers get one item, on any replica. */
async function claim(w: Write, actor: Actor, body: NextItemBody, batch?: SQL, chosen?: Labellable) {
  const update = () => w.tx.update(labelItems);
  if (body.unskip)
    await update()
      .set({ skipped_by: withoutSkipBy(actor) })
      .where(isSkippedBy(actor));
  if (body.skip) {
    const skipped_by = sql`array_append(${withoutSkipBy(actor)}, ${actor.id})`;
    await update().set({ skipped_by }).where(eq(labelItems.request_id, body.skip));
  }
  const item = chosen ? await ensureItem(w, chosen) : await bestItem(w, actor, batch);
  await update().set({ leased_to: null, leased_until: null }).where(eq(labelItems.leased_to, actor.id));
  if (!item) return null;
  const leased = await update()
    .set({
      leased_to: actor.id,
      leased_until: secondsAfter(w.now, LEASE_SECONDS),
      skipped_by: withoutSkipBy(actor),
    })
    .where(and(eq(labelItems.request_id, item.request_id), isFreeFor(actor.id, w.now)))
    .returning({ id: labelItems.request_id });
  const isRevision = item.reviewers.includes(actor.id);
  return leased.length > 0 || isRevision
    ? item
    : conflict('taken', 'Another reviewer has this request in hand.');
}

/** Hands the reviewer the most informative request that nobody else has, without the machine's verdict. */
export async function nextItem(actor: Actor, body: NextItemBody): Promise<NextItem> {
  requireScope(actor, 'label');
  const { tenantId } = actor;
  const { batch_id, request_id } = body;
  const batch = batch_id ? await withTenant(tenantId, (tx) => inBatch(tx, batch_id)) : undefined;
  const chosen = request_id ? await withTenant(tenantId, (tx) => labellable(tx, request_id)) : undefined;
  if (!chosen) await gatherItems(tenantId, batch);
  const item = await write(tenantId, (w) => claim(w, actor, body, batch, chosen));
  return withTenant(tenantId, async (tx) => ({
    item: item && (await present(tx, actor, item)),
    skipped: item ? 0 : await tx.$count(labelItems, and(eq(labelItems.open, true), isSkippedBy(actor))),
  }));
}

/** Asks the teacher about a request's redacted snapshot. Nothing is stored. */
export async function suggestLabel(
  actor: Actor,
  requestId: string,
  signal?: AbortSignal,
): Promise<Suggestion> {
  requireScope(actor, 'label');
  const { proposal, policy_version } = await withTenant(actor.tenantId, (tx) => labellable(tx, requestId));
  return askTeacher(sensorStateOf(proposal, await policyAt(actor.tenantId, policy_version)), signal);
}
