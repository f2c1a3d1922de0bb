import { type Actor, requireAgent } from '@/lib/auth/actor';
import { badInput } from '@/lib/core/errors';
import type { OfflineRecord } from '@/lib/wire/request';
import { reportOutcome } from './outcome';
import { enter } from './submit';

export const offlineKey = (id: string) => `offline:${id}`;

/**
 * Records what a hook judged while the server was away. The hook's verdict is kept in the ledger as its report;
 * the request carries the server's own, so that it replays like any other.
 */
export async function uploadOffline(actor: Actor, records: OfflineRecord[]): Promise<{ added: number }> {
  const agent = requireAgent(actor);
  if (records.some(({ proposal }) => proposal.kind !== 'tool_call')) {
    throw badInput('records: only tool calls are judged offline');
  }
  let added = 0;
  for (const { id, proposal, context, verdict, outcome } of records) {
    const status = verdict.status === 'held' ? 'blocked' : verdict.status;
    const at = new Date(Math.min(Date.parse(context.now), Date.now()));
    const { request, isNew } = await enter(actor, proposal, {
      agent,
      origin: 'offline',
      idempotencyKey: offlineKey(id),
      past: { at, status, reported: { decision: verdict.decision, mode: verdict.mode } },
    });
    if (isNew) added += 1;
    if (outcome && request.status === 'allowed' && !request.outcome && !request.erased) {
      await reportOutcome(actor, request.id, outcome);
    }
  }
  return { added };
}
