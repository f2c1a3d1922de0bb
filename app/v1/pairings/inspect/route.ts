import { inspectPairing } from '@/lib/gateway/team/pairing';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { codeBody, pairingOfferSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/pairings/inspect',
    summary: 'Read whose pairing code this is, without using it',
    access: 'public',
    body: codeBody,
    reply: pairingOfferSchema,
    handle: ({ body }) => inspectPairing(body.code),
  }),
);
