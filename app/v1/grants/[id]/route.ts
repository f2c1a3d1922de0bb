import { revokeGrant } from '@/lib/gateway/grants/revoke';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { grantSchema } from '@/lib/wire/grants';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'DELETE',
    path: '/v1/grants/{id}',
    summary: 'Revoke a grant',
    access: ['approve'],
    reply: grantSchema,
    handle: ({ actor, params }) => revokeGrant(actor, params.id),
  }),
);
