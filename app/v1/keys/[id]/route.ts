import { revokeKey } from '@/lib/gateway/access/keys';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { keySchema } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'DELETE',
    path: '/v1/keys/{id}',
    summary: 'Revoke a key',
    access: 'anyone',
    reply: keySchema,
    handle: ({ actor, params }) => revokeKey(actor, params.id),
  }),
);
