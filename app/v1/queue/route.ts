import { z } from 'zod';
import { countHeld } from '@/lib/gateway/requests/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { queueQuery } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/queue',
    summary: 'Count the held requests',
    access: ['read', 'request', 'member'],
    query: queueQuery,
    reply: z.object({ count: z.int() }),
    handle: async ({ actor, query }) => ({ count: await countHeld(actor, query.mine) }),
  }),
);
