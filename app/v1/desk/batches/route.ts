import { createBatch } from '@/lib/gateway/labels/batches';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { batchBody, batchSchema } from '@/lib/wire/labels';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/desk/batches',
    summary: 'Make a named batch of unlabelled requests',
    access: ['label'],
    body: batchBody,
    reply: batchSchema,
    handle: ({ actor, body }) => createBatch(actor, body),
  }),
);
