import { listAgents } from '@/lib/gateway/access/agents';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { agentSchema } from '@/lib/wire/access';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/agents',
    summary: 'List agents',
    access: ['read', 'member'],
    reply: pageOf(agentSchema),
    handle: async ({ actor }) => ({ items: await listAgents(actor), next_cursor: null }),
  }),
);
