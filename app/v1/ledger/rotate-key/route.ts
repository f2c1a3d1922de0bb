import { rotateSigningKey } from '@/lib/gateway/ledger/ledger';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { head } from '../head';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/ledger/rotate-key',
    summary: 'Move to a new signing key, by an entry that the old key signs',
    access: ['admin'],
    reply: head,
    handle: ({ actor }) => rotateSigningKey(actor),
  }),
);
