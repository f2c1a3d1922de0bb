import type { Actor } from '@/lib/auth/actor';
import { maskText } from '@/lib/masking';
import type { GateRequest, Loss } from '@/lib/wire/request';
import { actOnOwn, wrongStatus } from './act';
import { changeRequest } from './change';

/** What the agent's machine says would be lost. It informs the person and changes no verdict. */
export function reportLosses(actor: Actor, id: string, reported: Loss[]): Promise<GateRequest> {
  const losses = reported.map(({ sentence, items }) => ({
    sentence: maskText(sentence),
    items: items?.map((item) => maskText(item)),
  }));
  return actOnOwn(actor, id, async (write, request) => {
    if (request.status !== 'held') return wrongStatus(request, 'held');
    // After an edit they would describe an action that is no longer the one shown.
    if (request.original_digest !== null) return request;
    const step = {
      event: 'request.losses_reported',
      actorId: actor.id,
      set: { losses },
      payload: { losses },
    };
    return changeRequest(write, request, step);
  });
}
