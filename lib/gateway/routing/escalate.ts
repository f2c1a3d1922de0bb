import { SYSTEM, write } from '@/lib/ledger/writer';
import { changeRequest, currentRequest } from '../requests/change';
import type { TaskHandler } from '../tasks/schedule';
import { escalationOf } from './route';

/** The clock alone lets the others decide. This records that moment, which is what notifies them. */
export const escalate: TaskHandler = ({ tenantId, key }) =>
  write(tenantId, async (w) => {
    const request = await currentRequest(w, key);
    const escalation = escalationOf(request);
    if (!request || !escalation) return undefined;
    if (new Date(escalation.at) > w.now) return { again: new Date(escalation.at) };
    const payload = { route_id: request.routing?.route_id };
    await changeRequest(w, request, { event: 'request.escalated', actorId: SYSTEM, set: {}, payload });
    return undefined;
  });
