import { withdraw } from '@/lib/gateway/requests/withdraw';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/withdraw',
    summary: 'Withdraw a held or approved request',
    access: ['request'],
    reply: requestSchema,
    handle: ({ actor, params }) => withdraw(actor, params.id),
  }),
);
