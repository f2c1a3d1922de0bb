import { originOf } from '@/lib/auth/origin';
import { startPairing } from '@/lib/gateway/team/pairing';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { sharedOrigin } from '@/lib/net/lan';
import { newPairingSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/pairings',
    summary: 'Make a single-use code that signs another device in as this person',
    access: 'anyone',
    reply: newPairingSchema,
    handle: ({ actor, request }) => startPairing(actor, sharedOrigin(originOf(request.headers))),
  }),
);
