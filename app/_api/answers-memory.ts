import { z } from 'zod';
import { editEntry, revokeEntry } from '@/lib/gateway/memory/amend';
import { eraseEntry } from '@/lib/gateway/memory/erase';
import { exportMemory, getEntry, listMemory } from '@/lib/gateway/memory/read';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { memoryDetailSchema, memoryEntrySchema, memoryPatch, memoryQuery } from '@/lib/wire/memory';
import { pageOf } from '@/lib/wire/page';

export const memoryEndpoints = [
  endpoint({
    method: 'GET',
    path: '/v1/memory',
    summary: 'List what is remembered about the operator',
    access: ['read', 'request'],
    query: memoryQuery,
    reply: pageOf(memoryEntrySchema),
    handle: ({ actor, query }) => listMemory(actor, query),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/memory/export',
    summary: 'Export every entry with its history, as JSON Lines',
    access: ['read'],
    reply: 'application/x-ndjson',
    handle: ({ actor }) => download(exportMemory(actor), 'application/x-ndjson', 'memory.jsonl'),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/memory/{id}',
    summary: 'Read an entry with its history',
    access: ['read'],
    reply: memoryDetailSchema,
    handle: ({ actor, params }) => getEntry(actor, params.id),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/memory/{id}',
    summary: "Edit an entry's value, or set when it expires",
    access: ['approve'],
    body: memoryPatch,
    reply: memoryEntrySchema,
    handle: ({ actor, params, body }) => editEntry(actor, params.id, body),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/memory/{id}/revoke',
    summary: 'Take an entry away from agents, and keep its history',
    access: ['approve'],
    reply: memoryEntrySchema,
    handle: ({ actor, params }) => revokeEntry(actor, params.id),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/memory/{id}',
    summary: 'Erase an entry, its history and the text of every request that named its key',
    access: ['approve'],
    reply: z.object({ id: z.string(), erased_requests: z.int() }),
    handle: ({ actor, params }) => eraseEntry(actor, params.id),
  }),
];
