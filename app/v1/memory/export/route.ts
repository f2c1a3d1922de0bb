import { exportMemory } from '@/lib/gateway/memory/read';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/memory/export',
    summary: 'Export every entry with its history, as JSON Lines',
    access: ['read'],
    reply: 'application/x-ndjson',
    handle: ({ actor }) => download(exportMemory(actor), 'application/x-ndjson', 'memory.jsonl'),
  }),
);
