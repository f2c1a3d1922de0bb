import { type Actor, agentOf, hasScope, isMember, requireAgent } from '@/lib/auth/actor';
import { conflict, forbidden, isProblem, notFound, type Problem } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import type { RequestRow } from '@/lib/db/schema/requests';
import { commit, type Write } from '@/lib/ledger/writer';
import type { GateRequest } from '@/lib/wire/request';
import { ownerOf } from '../team/roster';
import { currentRequest } from './change';
import { toWire } from './view';

type Action = (write: Write, request: RequestRow) => Promise<RequestRow | Problem>;

/** Runs one verb on one request, under the lock, and replies with the request as that left it. */
export async function actOn(actor: Actor, id: string, action: Action): Promise<GateRequest> {
  if (!isUuid(id)) throw notFound('request');
  const { value, receipt } = await commit(actor.tenantId, async (write) => {
    const request = await currentRequest(write, id);
    if (!request) return notFound('request');
    if (isMember(actor) && (await ownerOf(write.tx, request.agent_id)) !== actor.personId)
      return notFound('request');
    const result = await action(write, request);
    return isProblem(result) ? result : { result };
  });
  return toWire(value.result, receipt);
}

/** `actOn`, for the verbs that belong to the request's own agent. */
export function actOnOwn(actor: Actor, id: string, action: Action): Promise<GateRequest> {
  requireAgent(actor);
  return actOn(actor, id, async (write, request) => {
    if (request.agent_id === agentOf(actor)?.id) return action(write, request);
    return hasScope(actor, 'read')
      ? forbidden('This request belongs to another agent.', 'not_own_request')
      : notFound('request');
  });
}

export function wrongStatus(request: RequestRow, wanted: string): Problem {
  const decider = ['approved', 'denied'].includes(request.status) ? request.votes.at(-1) : undefined;
  const detail = `This request is ${request.status}${decider ? ` (by ${decider.name})` : ''}, not ${wanted}.`;
  return conflict(`not_${wanted}`, detail, { request_status: request.status });
}
