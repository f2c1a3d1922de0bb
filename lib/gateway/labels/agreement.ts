import { and, asc, eq, inArray } from 'drizzle-orm';
import { type LabelRow, labelItems, labels } from '@/lib/db/schema/labels';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import { disputedKeys } from '@/lib/policy/labelling/answers';
import type { Label, Reveal } from '@/lib/wire/labels';
import { policyAt } from '../policy/stored-policy';
import { drawFor } from './items';

export const toLabel = (row: LabelRow): Label => ({
  id: row.id,
  request_id: row.request_id,
  reviewer: { id: row.reviewer_id, name: row.reviewer_name },
  source: row.source,
  via: row.via,
  answers: row.answers,
  note: row.note,
  prefill: row.prefill,
  created_at: row.created_at.toISOString(),
});

/** The labels of these requests that were not undone, oldest first. */
export const labelsOf = (tx: Tx, requestIds: string[]): Promise<LabelRow[]> =>
  tx
    .select()
    .from(labels)
    .where(and(inArray(labels.request_id, requestIds), eq(labels.undone, false)))
    .orderBy(asc(labels.seq));

export const latestOfEach = (rows: LabelRow[]): LabelRow[] => [
  ...new Map(rows.map((row) => [row.reviewer_id, row])).values(),
];

/** Each reviewer's latest label, from the last settlement on, oldest first. */
function inForce(rows: LabelRow[]): LabelRow[] {
  const settled = rows.findLastIndex(({ via }) => via === 'settlement');
  return latestOfEach(rows.slice(Math.max(0, settled))).sort((a, b) => a.seq - b.seq);
}

/** The labels in force, by request. */
export async function labelsInForce(tx: Tx, requestIds: string[]): Promise<Map<string, LabelRow[]>> {
  const all = new Map<string, LabelRow[]>();
  for (const row of await labelsOf(tx, requestIds))
    all.set(row.request_id, [...(all.get(row.request_id) ?? []), row]);
  return new Map([...all].map(([id, rows]) => [id, inForce(rows)]));
}

export function revealOf({ status, verdict }: RequestRow, rows: LabelRow[], reviewerId: string): Reveal {
  const { decision, reason, assessment } = verdict;
  const others = latestOfEach(rows).filter((row) => row.reviewer_id !== reviewerId);
  return { verdict: { decision, status, sentence: reason, assessment }, others: others.map(toLabel) };
}

/** Brings a request's item in line with its labels, after one was saved or undone. */
export async function restate(write: Write, requestId: string): Promise<LabelRow[]> {
  const rows = await labelsOf(write.tx, [requestId]);
  const { oversight } = await policyAt(write.tenantId, write.tenant.policy_version, write.tx);
  const current = latestOfEach(rows);
  const standing = rows.at(-1);
  const wantsSecond =
    current.length === 1 &&
    standing?.via === 'review' &&
    drawFor(`second ${requestId}`) < oversight.second_label_share;
  await write.tx
    .update(labelItems)
    .set({
      label_id: standing?.id ?? null,
      reviewers: current.map((row) => row.reviewer_id),
      open: !standing || wantsSecond,
      disputed: disputedKeys(inForce(rows).map((row) => row.answers)).length > 0,
      leased_to: null,
      leased_until: null,
    })
    .where(eq(labelItems.request_id, requestId));
  return rows;
}
