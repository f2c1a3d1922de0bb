import { readOversight } from '@/lib/gateway/oversight/figures';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { oversightSchema, periodQuery } from '@/lib/wire/oversight';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/oversight',
    summary: 'Read how often people are interrupted, and how they decide',
    access: ['read'],
    query: periodQuery,
    reply: oversightSchema,
    handle: ({ actor, query }) => readOversight(actor, query),
  }),
);
