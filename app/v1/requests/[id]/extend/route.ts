import { extendHold } from '@/lib/gateway/requests/extend';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { extendBody, requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/extend',
    summary: 'Make a hold last longer',
    access: ['approve', 'member'],
    body: extendBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => extendHold(actor, params.id, body.seconds),
  }),
);
