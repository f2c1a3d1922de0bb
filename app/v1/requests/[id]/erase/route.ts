import { forgetRequest } from '@/lib/gateway/requests/erase';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/erase',
    summary: "Erase a request's text for good. The ledger still verifies",
    access: ['admin'],
    reply: requestSchema,
    handle: ({ actor, params }) => forgetRequest(actor, params.id),
  }),
);
