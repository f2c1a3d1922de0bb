import { viewRegistry } from '@/lib/gateway/runs/registry';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { registrySchema } from '@/lib/wire/registry';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/registry',
    summary: 'List the runtime adapters, primitives, redaction policies and intents',
    access: ['read', 'request'],
    reply: registrySchema,
    handle: ({ actor }) => viewRegistry(actor),
  }),
);
