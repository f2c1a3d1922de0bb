import { listTools } from '@/lib/gateway/policy/recent-calls';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { seenToolSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/policy/tools',
    summary: 'List the tools of recent calls, with the fields that those had',
    access: ['read'],
    reply: pageOf(seenToolSchema),
    handle: async ({ actor }) => ({ items: await listTools(actor), next_cursor: null }),
  }),
);
