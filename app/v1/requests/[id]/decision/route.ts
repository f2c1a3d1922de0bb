import { decide } from '@/lib/gateway/requests/decide';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { decisionBody, requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/decision',
    summary: 'Approve, edit and approve, or deny a held request',
    access: ['approve', 'member'],
    body: decisionBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => decide(actor, params.id, body),
  }),
);
