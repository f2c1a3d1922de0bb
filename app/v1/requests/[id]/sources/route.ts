import { sourcesBefore } from '@/lib/gateway/runs/records';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { sourceReadSchema } from '@/lib/wire/runs';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/sources',
    summary: "List the untrusted text that a request's session or run had read before it",
    access: ['read', 'request', 'member'],
    reply: pageOf(sourceReadSchema),
    handle: async ({ actor, params }) => ({
      items: await sourcesBefore(actor, params.id),
      next_cursor: null,
    }),
  }),
);
