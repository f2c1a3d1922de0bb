import { revokeDevice } from '@/lib/gateway/team/account';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'DELETE',
    path: '/v1/me/devices/{id}',
    summary: 'Sign a device out',
    access: 'anyone',
    handle: ({ actor, params }) => revokeDevice(actor, params.id),
  }),
);
