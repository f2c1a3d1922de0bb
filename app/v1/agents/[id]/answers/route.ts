import { agentRecord } from '@/lib/gateway/answers/record';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { agentRecordSchema } from '@/lib/wire/answers';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/agents/{id}/answers',
    summary: "Read an agent's record of answers, and what was learned from decisions on them",
    access: ['read'],
    reply: agentRecordSchema,
    handle: ({ actor, params }) => agentRecord(actor, params.id),
  }),
);
