import { type Actor, requireScope } from '@/lib/auth/actor';
import { secondsAfter } from '@/lib/core/time';
import type { GateRequest } from '@/lib/wire/request';
import { actOn, wrongStatus } from './act';
import { changeRequest } from './change';

/** Gives people more time to decide. */
export function extendHold(actor: Actor, id: string, seconds: number): Promise<GateRequest> {
  requireScope(actor, 'approve', 'member');
  return actOn(actor, id, async (write, request) => {
    if (request.status !== 'held') return wrongStatus(request, 'held');
    const set = { expires_at: secondsAfter(request.expires_at ?? write.now, seconds) };
    return changeRequest(write, request, { event: 'request.extended', actorId: actor.id, set, payload: set });
  });
}
