import { getAgent, updateAgent } from '@/lib/gateway/access/agents';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { agentPatch, agentSchema } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/agents/{id}',
    summary: 'Read an agent',
    access: ['read'],
    reply: agentSchema,
    handle: ({ actor, params }) => getAgent(actor, params.id),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/agents/{id}',
    summary: "Set an agent's mode, or pause or resume it",
    access: 'anyone',
    body: agentPatch,
    reply: agentSchema,
    handle: ({ actor, params, body }) => updateAgent(actor, params.id, body),
  }),
);
