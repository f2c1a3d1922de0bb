import { checkIn } from '@/lib/gateway/check-in/check-in';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { checkInQuery, checkInSchema } from '@/lib/wire/check-in';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/check-in',
    summary: 'Count what each agent has proposed since a time, by what became of it',
    access: ['read'],
    query: checkInQuery,
    reply: checkInSchema,
    handle: ({ actor, query }) => checkIn(actor, new Date(query.since)),
  }),
);
