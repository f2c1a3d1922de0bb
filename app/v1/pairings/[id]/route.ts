import { getPairing } from '@/lib/gateway/team/pairing';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pairingSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/pairings/{id}',
    summary: 'Whether a pairing code has been used',
    access: 'anyone',
    reply: pairingSchema,
    handle: ({ actor, params }) => getPairing(actor, params.id),
  }),
);
