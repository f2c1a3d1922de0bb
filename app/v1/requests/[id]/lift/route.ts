import { liftDenial } from '@/lib/gateway/requests/lift';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/lift',
    summary: 'Lift a denial, so that the agent can ask again',
    access: ['approve', 'member'],
    reply: requestSchema,
    handle: ({ actor, params }) => liftDenial(actor, params.id),
  }),
);
