// Running totals for each agent, kept in the transaction of each answer, so that reading them scans nothing.
import { eq, sql } from 'drizzle-orm';
import { answerTallies } from '@/lib/db/schema/answers';
import type { Tx } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import {
  excerptOf,
  finalOutputOf,
  isChanged,
  isReleased,
  modeOf,
  utteranceOf,
} from '@/lib/wire/answer-delivery';
import type { GatewayMode } from '@/lib/wire/answer-trace';
import type { GatewayMetrics } from '@/lib/wire/answers';
import type { Change } from '../kinds/handler';

type Tally =
  GatewayMode | 'calls' | 'changed' | 'raw_length' | 'delivered_length' | 'delivered' | 'shaped' | 'denied';
export type Tallies = (name: Tally) => number;

function increments({ before, after }: Change): Partial<Record<Tally, number>> {
  const text = utteranceOf(after.proposal)?.raw_output;
  if (text === undefined || before?.status === after.status) return {};
  const request = { ...after, edited: after.original_digest !== null, detail: after.verdict.detail };
  const changed = Number(isChanged(request));
  const outcome = isReleased(after.status)
    ? { delivered: 1, shaped: changed }
    : { denied: Number(after.status === 'denied' || after.status === 'blocked') };
  if (before) return outcome;
  return {
    ...outcome,
    calls: 1,
    [modeOf(request)]: 1,
    changed,
    raw_length: excerptOf(text).length,
    delivered_length: excerptOf(finalOutputOf(request) ?? '').length,
  };
}

export async function tally(write: Write, change: Change): Promise<void> {
  const rows = Object.entries(increments(change))
    .filter(([, total]) => total > 0)
    .map(([name, total]) => ({ tenant_id: write.tenantId, agent_id: change.after.agent_id, name, total }));
  if (rows.length === 0) return;
  await write.tx
    .insert(answerTallies)
    .values(rows)
    .onConflictDoUpdate({
      target: [answerTallies.tenant_id, answerTallies.agent_id, answerTallies.name],
      set: { total: sql`${answerTallies.total} + excluded.total` },
    });
}

export async function talliesOf(tx: Tx, agentId: string): Promise<Tallies> {
  const rows = await tx.select().from(answerTallies).where(eq(answerTallies.agent_id, agentId));
  return (name) => rows.find((row) => row.name === name)?.total ?? 0;
}

/** LS's metrics: each answer counts once, under the mode that it got on arrival. */
export function metricsOf(total: Tallies): GatewayMetrics {
  const average = (name: Tally) => Math.round((100 * total(name)) / (total('calls') || 1)) / 100;
  return {
    calls_total: total('calls'),
    decisions_total: total('calls'),
    delivered_changed_total: total('changed'),
    escalation_required_total: total('hold_or_escalate'),
    repair_required_total: total('repair_before_send'),
    pass_through_total: total('pass_through'),
    shape_response_total: total('shape_response'),
    repair_before_send_total: total('repair_before_send'),
    hold_or_escalate_total: total('hold_or_escalate'),
    avg_raw_excerpt_length: average('raw_length'),
    avg_delivered_excerpt_length: average('delivered_length'),
  };
}
