import { requestEvents } from '@/lib/gateway/requests/events';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { ledgerEventSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/events',
    summary: "List a request's ledger entries, oldest first",
    access: ['read', 'request', 'member'],
    reply: pageOf(ledgerEventSchema),
    handle: async ({ actor, params }) => ({
      items: await requestEvents(actor, params.id),
      next_cursor: null,
    }),
  }),
);
