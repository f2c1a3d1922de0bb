import { z } from 'zod';
import { editEntry } from '@/lib/gateway/memory/amend';
import { eraseEntry } from '@/lib/gateway/memory/erase';
import { getEntry } from '@/lib/gateway/memory/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { memoryDetailSchema, memoryEntrySchema, memoryPatch } from '@/lib/wire/memory';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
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
    method: 'DELETE',
    path: '/v1/memory/{id}',
    summary: 'Erase an entry, its history and the text of every request that named its key',
    access: ['approve'],
    reply: z.object({ id: z.string(), erased_requests: z.int() }),
    handle: ({ actor, params }) => eraseEntry(actor, params.id),
  }),
);
