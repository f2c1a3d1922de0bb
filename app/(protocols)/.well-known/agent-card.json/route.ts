import { originOf } from '@/lib/auth/origin';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { agentCard } from '@/lib/protocols/a2a/card';
import { configuredUrl, VERSION } from '@/lib/runtime/settings';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/.well-known/agent-card.json',
    summary: "The gateway's A2A agent card",
    access: 'public',
    reply: 'application/json',
    handle: ({ request }) =>
      agentCard(configuredUrl() ?? originOf(request.headers), VERSION, request.headers.get('a2a-version')),
  }),
);
