import { reportOutcome } from '@/lib/gateway/requests/outcome';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { outcomeBody, requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/outcome',
    summary: 'Report how an action went',
    access: ['request'],
    body: outcomeBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => reportOutcome(actor, params.id, body),
  }),
);
