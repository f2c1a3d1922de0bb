import { identitySummary } from '@/lib/gateway/answers/identity';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { identityQuery, identitySummarySchema } from '@/lib/wire/answers';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/identity/summary',
    summary: 'Count identity warnings by day, agent and flag',
    access: ['read'],
    query: identityQuery,
    reply: identitySummarySchema,
    handle: ({ actor, query }) => identitySummary(actor, query),
  }),
);
