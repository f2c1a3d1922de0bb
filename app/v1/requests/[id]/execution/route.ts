import { readExecution } from '@/lib/gateway/apps/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { executionSchema } from '@/lib/wire/apps';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/execution',
    summary: "An app action's frames before and after, its output and its conditions' results",
    access: ['read'],
    reply: executionSchema,
    handle: ({ actor, params }) => readExecution(actor, params.id),
  }),
);
