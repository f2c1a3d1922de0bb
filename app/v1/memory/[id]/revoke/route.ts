import { revokeEntry } from '@/lib/gateway/memory/amend';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { memoryEntrySchema } from '@/lib/wire/memory';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/memory/{id}/revoke',
    summary: 'Take an entry away from agents, and keep its history',
    access: ['approve'],
    reply: memoryEntrySchema,
    handle: ({ actor, params }) => revokeEntry(actor, params.id),
  }),
);
