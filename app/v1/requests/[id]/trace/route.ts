import { readTrace } from '@/lib/gateway/traces/trace';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { requestTraceSchema } from '@/lib/wire/traces';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/trace',
    summary: "Replay a request: its steps, its verdict then and today, and the ledger's verification",
    access: ['read', 'request', 'member'],
    reply: requestTraceSchema,
    handle: ({ actor, params }) => readTrace(actor, params.id),
  }),
);
