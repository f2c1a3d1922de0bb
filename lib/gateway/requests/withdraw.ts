import type { Actor } from '@/lib/auth/actor';
import type { GateRequest } from '@/lib/wire/request';
import { actOnOwn, wrongStatus } from './act';
import { changeRequest, isOpen } from './change';

export function withdraw(actor: Actor, id: string): Promise<GateRequest> {
  return actOnOwn(actor, id, async (write, request) => {
    if (request.status === 'withdrawn') return request;
    if (!isOpen(request)) return wrongStatus(request, 'held');
    return changeRequest(write, request, {
      event: 'request.withdrawn',
      actorId: actor.id,
      set: { status: 'withdrawn' },
    });
  });
}
