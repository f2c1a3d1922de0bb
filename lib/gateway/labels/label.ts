import { randomUUID } from 'node:crypto';
import { and, eq, inArray, or } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { conflict, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { type LabelRow, labelItems, labels } from '@/lib/db/schema/labels';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import { categoryOf, completeAnswers, keysIn, storedAnswers } from '@/lib/policy/labelling/answers';
import type { Answers, LabelBody, SavedLabel } from '@/lib/wire/labels';
import { restate, revealOf, toLabel } from './agreement';
import { duplicatesOf, ensureItem, isLabellable, labellable } from './items';

type NewLabel = Pick<LabelRow, 'request_id' | 'source' | 'via' | 'answers'> &
  Partial<Pick<LabelRow, 'copy_of' | 'note' | 'prefill' | 'successful'>>;

/** Stores a label of a request that has an item, and returns it with all of that request's labels. */
export async function recordLabel(w: Write, actor: Actor, label: NewLabel) {
  const id = randomUUID();
  const { request_id, note, ...recorded } = label;
  const seq = w.append({
    event: 'label.saved',
    actorId: actor.id,
    requestId: request_id,
    payload: { id, ...recorded },
  });
  const row: LabelRow = {
    copy_of: null,
    note: null,
    prefill: null,
    successful: null,
    ...label,
    id,
    tenant_id: w.tenantId,
    seq,
    reviewer_id: actor.id,
    reviewer_name: actor.name,
    undone: false,
    created_at: w.now,
  };
  await w.tx.insert(labels).values(row);
  return { row, all: await restate(w, request_id) };
}

function prefillOf({ prefill }: LabelBody, answers: Answers): LabelRow['prefill'] {
  if (!prefill) return null;
  const proposed = storedAnswers(prefill.answers);
  const changed = keysIn(answers).filter((key) => categoryOf(answers[key]) !== categoryOf(proposed[key]));
  return { model: maskText(prefill.model), changed };
}

/** Saves a label, or a revision of one. The reply shows what the desk withheld. */
export async function saveLabel(actor: Actor, requestId: string, body: LabelBody): Promise<SavedLabel> {
  requireScope(actor, 'label');
  const request = await withTenant(actor.tenantId, (tx) => labellable(tx, requestId));
  const answers = completeAnswers(request.kind, body);
  const shared = { source: body.source, answers, prefill: prefillOf(body, answers) };

  return write(actor.tenantId, async (w) => {
    const isUnchanged = and(eq(requests.id, request.id), eq(requests.digest, request.digest), isLabellable);
    if ((await w.tx.$count(requests, isUnchanged)) === 0)
      return conflict('request_changed', 'The request was edited or erased just now. Open it again.');
    const item = await ensureItem(w, request);
    const { row, all } = await recordLabel(w, actor, {
      ...shared,
      request_id: request.id,
      via: body.settles && item.disputed ? 'settlement' : 'review',
      note: maskText(body.note?.trim() ?? '') || null,
      successful: body.outcome?.successful ?? null,
    });
    const covered = body.covers?.length
      ? await w.tx
          .select({ request_id: labelItems.request_id })
          .from(labelItems)
          .where(and(duplicatesOf(item, actor.id, w.now), inArray(labelItems.request_id, body.covers)))
      : [];
    for (const { request_id } of covered)
      await recordLabel(w, actor, { ...shared, request_id, via: 'group', copy_of: row.id });
    return { ...toLabel(row), covered: covered.length, ...revealOf(request, all, actor.id) };
  });
}

/** Takes back a label of one's own, with its copies. An earlier label then stands again. */
export async function undoLabel(actor: Actor, id: string): Promise<{ undone: number }> {
  requireScope(actor, 'label');
  if (!isUuid(id)) throw notFound('label of yours');
  return write(actor.tenantId, async (w) => {
    const undone = await w.tx
      .update(labels)
      .set({ undone: true })
      .where(
        and(
          or(eq(labels.id, id), eq(labels.copy_of, id)),
          eq(labels.reviewer_id, actor.id),
          eq(labels.undone, false),
        ),
      )
      .returning({ id: labels.id, requestId: labels.request_id });
    if (undone.length === 0) return notFound('label of yours');
    for (const { id, requestId } of undone) {
      w.append({ event: 'label.undone', actorId: actor.id, requestId, payload: { id } });
      await restate(w, requestId);
    }
    return { undone: undone.length };
  });
}
