import { type Actor, requireAgent } from '@/lib/auth/actor';
import { conflict, type Problem } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import type { Proposal } from '@/lib/wire/proposal';
import { traitsOf } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import { digestOf } from '../side-thread';
import { actOnOwn, wrongStatus } from './act';
import { changeRequest } from './change';
import { hashIdempotencyKey } from './digest';
import { judgeAgain } from './judging';
import { storeVerdict } from './recheck';

/** Judges once more and spends the request. The caller has checked its status, and who is asking. */
export async function spend(
  write: Write,
  actorId: string,
  request: RequestRow,
  redeemKey: string | null = null,
): Promise<RequestRow | Problem> {
  if (request.origin !== 'live') return conflict('not_live', 'Only a live request can be redeemed.');
  const { columns, standing } = await judgeAgain(write, request);
  if (standing.paused) {
    return conflict(
      'agent_paused',
      'This agent is paused. Nothing was spent: try again once it is resumed.',
      {
        request_status: request.status,
      },
    );
  }
  if (columns.verdict.status === 'blocked') {
    await storeVerdict(write, actorId, request, { ...columns, status: 'blocked' });
    return conflict('blocked', `It is blocked now: ${columns.verdict.reason}`, { request_status: 'blocked' });
  }
  return changeRequest(write, request, {
    event: 'request.redeemed',
    actorId,
    amounts: columns.verdict.amounts ?? {},
    set: {
      status: 'redeemed',
      redeem_key: redeemKey,
      redeemed_at: write.now,
      received_at: request.received_at ?? write.now,
    },
  });
}

/** The agent says what it is about to do. If that is exactly what was approved, it may, once. */
export async function redeem(
  actor: Actor,
  id: string,
  raw: Proposal,
  idempotencyKey?: string,
): Promise<GateRequest> {
  const agent = requireAgent(actor);
  const digest = await digestOf(actor.tenantId, raw);
  const redeemKey = idempotencyKey ? hashIdempotencyKey(agent.id, idempotencyKey) : null;

  return actOnOwn(actor, id, async (write, request) => {
    if (traitsOf(request.kind).redeemer !== 'agent') {
      return conflict('not_redeemable', `An agent does not redeem a request of the kind ${request.kind}.`);
    }
    const isRepeat = request.status === 'redeemed' && redeemKey !== null && request.redeem_key === redeemKey;
    if (request.status !== 'approved' && !isRepeat) return wrongStatus(request, 'approved');
    if (request.digest !== digest) {
      return conflict('digest_mismatch', 'This is not the action that was approved. Nothing was spent.');
    }
    return isRepeat ? request : spend(write, actor.id, request, redeemKey);
  });
}
