import { type Actor, isMember, requireScope } from '@/lib/auth/actor';
import { forbidden } from '@/lib/core/errors';
import type { GateRequest } from '@/lib/wire/request';
import { refusalToDecide } from '../routing/deciders';
import { actOn, wrongStatus } from './act';
import { changeRequest } from './change';

/** Lets the agent ask again. It approves nothing: the retry is a new request. */
export function liftDenial(actor: Actor, id: string): Promise<GateRequest> {
  requireScope(actor, 'approve', 'member');
  return actOn(actor, id, async (write, request) => {
    if (request.status !== 'denied') return wrongStatus(request, 'denied');
    if (request.lifted) return request;
    if (isMember(actor) && request.votes.at(-1)?.person_id !== actor.personId)
      return forbidden('Someone else denied this. Ask an operator to lift it.');
    const step = { event: 'request.lifted', actorId: actor.id, set: { lifted: true } };
    return (await refusalToDecide(write, actor, request, 'deny')) ?? changeRequest(write, request, step);
  });
}
