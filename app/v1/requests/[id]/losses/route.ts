import { reportLosses } from '@/lib/gateway/requests/losses';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { lossesBody, requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/losses',
    summary: "Add what a held action would destroy, as the agent's machine sees it",
    access: ['request'],
    body: lossesBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => reportLosses(actor, params.id, body.losses),
  }),
);
