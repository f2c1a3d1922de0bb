import { type Actor, requireScope } from '@/lib/auth/actor';
import type { GateRequest } from '@/lib/wire/request';
import { refusalToDecide } from '../routing/route';
import { actOn, wrongStatus } from './act';
import { changeRequest } from './change';

/** Lets the agent ask again. It approves nothing: the retry is a new request. */
export function liftDenial(actor: Actor, id: string): Promise<GateRequest> {
  requireScope(actor, 'approve');
  return actOn(actor, id, async (write, request) => {
    if (request.status !== 'denied') return wrongStatus(request, 'denied');
    if (request.lifted) return request;
    const step = { event: 'request.lifted', actorId: actor.id, set: { lifted: true } };
    return (await refusalToDecide(write, actor, request, 'deny')) ?? changeRequest(write, request, step);
  });
}
