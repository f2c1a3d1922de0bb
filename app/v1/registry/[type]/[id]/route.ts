import { z } from 'zod';
import { readEntry, removeEntry } from '@/lib/gateway/runs/registry';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { registryDocumentSchema } from '@/lib/wire/registry';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/registry/{type}/{id}',
    summary: 'Read one imported document',
    access: ['read'],
    reply: registryDocumentSchema,
    handle: ({ actor, params }) => readEntry(actor, params.type, params.id),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/registry/{type}/{id}',
    summary: 'Remove a document from the registry',
    access: ['admin'],
    reply: z.object({ type: z.string(), id: z.string() }),
    handle: ({ actor, params }) => removeEntry(actor, params.type, params.id),
  }),
);
