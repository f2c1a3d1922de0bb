import { listSessions } from '@/lib/gateway/sessions/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { requestFilterQuery } from '@/lib/wire/request';
import { sessionSchema } from '@/lib/wire/runs';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/sessions',
    summary: 'List up to 100 agent sessions among the latest 10,000 requests that match',
    query: requestFilterQuery,
    access: ['read', 'request', 'member'],
    reply: pageOf(sessionSchema),
    handle: async ({ actor, query }) => ({ items: await listSessions(actor, query), next_cursor: null }),
  }),
);
