import { agentsKeptTo } from '@/lib/gateway/access/agents';
import { endpoint } from '@/lib/http/endpoint';
import { eventStream } from '@/lib/http/event-stream';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/events',
    summary: 'Follow changes as server-sent events. The stream ends each minute; reconnect',
    access: ['read', 'member'],
    reply: 'text/event-stream',
    handle: async ({ actor, request }) =>
      eventStream(actor.tenantId, request.signal, await agentsKeptTo(actor)),
  }),
);
