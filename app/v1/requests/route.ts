import { noteCaller } from '@/lib/gateway/coverage/report';
import { listRequests } from '@/lib/gateway/requests/read';
import { submit } from '@/lib/gateway/requests/submit';
import { endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { proposalSchema } from '@/lib/wire/proposal';
import { requestListQuery, requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests',
    summary: 'Propose an action. A repeat with the same Idempotency-Key header returns the same request',
    access: ['request'],
    body: proposalSchema,
    reply: requestSchema,
    async handle({ actor, body, request }) {
      const [submitted] = await Promise.all([
        submit(actor, body, idempotencyKeyOf(request)),
        noteCaller(actor, body),
      ]);
      return submitted;
    },
  }),
  endpoint({
    method: 'GET',
    path: '/v1/requests',
    summary: 'List requests, newest first by default',
    access: ['read', 'request', 'member'],
    query: requestListQuery,
    reply: pageOf(requestSchema),
    handle: ({ actor, query }) => listRequests(actor, query),
  }),
);
