import { rotateKey } from '@/lib/gateway/access/rotate-key';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { newKeySchema } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/keys/{id}/rotate',
    summary: 'Revoke a key, and make another with its name, scopes and agent',
    access: 'anyone',
    reply: newKeySchema,
    handle: ({ actor, params }) => rotateKey(actor, params.id),
  }),
);
