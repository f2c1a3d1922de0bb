import { handOver } from '@/lib/gateway/requests/hand-over';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/hand-over',
    summary: "Leave a hold to the coding client's own prompt, where its route allows that",
    access: ['request'],
    reply: requestSchema,
    handle: ({ actor, params }) => handOver(actor, params.id),
  }),
);
