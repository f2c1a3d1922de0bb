import { z } from 'zod';
import { getRequest, MAX_WAIT_SECONDS } from '@/lib/gateway/requests/wait';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}',
    summary: 'Read a request, or wait until it is no longer held',
    access: ['read', 'request', 'member'],
    query: z.object({
      wait: z.coerce.number().min(0).default(0).describe(`Seconds; at most ${MAX_WAIT_SECONDS} count`),
    }),
    reply: requestSchema,
    handle: ({ actor, params, query, request }) => getRequest(actor, params.id, query.wait, request.signal),
  }),
);
