import type { Actor } from '@/lib/auth/actor';
import { conflict } from '@/lib/core/errors';
import type { GateRequest } from '@/lib/wire/request';
import { mayLeaveToTerminal } from '../routing/deciders';
import { actOnOwn, wrongStatus } from './act';
import { changeRequest } from './change';

/** Ends a hold that the client's own prompt will put to the agent's owner. Nobody has approved it. */
export function handOver(actor: Actor, id: string): Promise<GateRequest> {
  return actOnOwn(actor, id, async (write, request) => {
    if (request.withdrawn_for === 'terminal') return request;
    if (request.status !== 'held') return wrongStatus(request, 'held');
    // The terminal would show the agent's own call, and not a person's edit of it.
    const isUntouched = request.kind === 'tool_call' && request.original_digest === null;
    if (!isUntouched || !(await mayLeaveToTerminal(write, request)))
      return conflict('not_for_terminal', 'This request must be decided in Doorward.');
    return changeRequest(write, request, {
      event: 'request.withdrawn',
      actorId: actor.id,
      set: { status: 'withdrawn', withdrawn_for: 'terminal' },
      payload: { handed_to_terminal: true },
    });
  });
}
