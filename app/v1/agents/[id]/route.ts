import { getAgent } from '@/lib/gateway/access/agents';
import { updateAgent } from '@/lib/gateway/access/change-agent';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { agentPatch, agentSchema } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/agents/{id}',
    summary: 'Read an agent',
    access: ['read', 'member'],
    reply: agentSchema,
    handle: ({ actor, params }) => getAgent(actor, params.id),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/agents/{id}',
    summary: "Set an agent's mode, or pause, resume, hand over or retire it",
    access: 'anyone',
    body: agentPatch,
    reply: agentSchema,
    handle: ({ actor, params, body }) => updateAgent(actor, params.id, body),
  }),
);
