import { z } from 'zod';
import { getRequest } from '@/lib/gateway/requests/wait';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { resultFor } from '@/lib/protocols/ls/chat';
import { chatResultSchema } from '@/lib/wire/answers';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/chat/{id}',
    summary: "Read an answer's result as it stands, or wait until it is no longer held",
    access: ['read', 'request'],
    query: z.object({ wait: z.coerce.number().min(0).default(0).describe('Seconds') }),
    reply: chatResultSchema,
    handle: async ({ actor, params, query, request }) =>
      resultFor(actor, await getRequest(actor, params.id, query.wait, request.signal)),
  }),
);
