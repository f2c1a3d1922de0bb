import { endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import * as geometra from '@/lib/protocols/geometra';
import { actionRequestBody, resultReply, waitQuery } from '@/lib/wire/geometra';
import { geometraRoute, smallBodies } from '../../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'POST',
    path: '/actions/request',
    summary: 'Request an action. A repeat with the same Idempotency-Key header returns the same request',
    access: ['request'],
    query: waitQuery,
    body: actionRequestBody,
    reply: resultReply,
    dialect: smallBodies,
    handle: ({ actor, query: { app, wait }, body, request }) =>
      geometra.request(actor, app, body, {
        wait,
        signal: request.signal,
        idempotencyKey: idempotencyKeyOf(request),
      }),
  }),
);
