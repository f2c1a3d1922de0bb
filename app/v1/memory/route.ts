import { listMemory } from '@/lib/gateway/memory/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { memoryEntrySchema, memoryQuery } from '@/lib/wire/memory';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/memory',
    summary: 'List what is remembered about the operator',
    access: ['read', 'request'],
    query: memoryQuery,
    reply: pageOf(memoryEntrySchema),
    handle: ({ actor, query }) => listMemory(actor, query),
  }),
);
