import { revokeInvitation } from '@/lib/gateway/team/invitations';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'DELETE',
    path: '/v1/invitations/{id}',
    summary: 'Withdraw an invitation',
    access: ['admin'],
    handle: ({ actor, params }) => revokeInvitation(actor, params.id),
  }),
);
