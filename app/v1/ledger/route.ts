import { ledgerHead } from '@/lib/gateway/ledger/ledger';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { head } from './head';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/ledger',
    summary: "Read the ledger's signed head and its public key",
    access: ['read'],
    reply: head,
    handle: ({ actor }) => ledgerHead(actor),
  }),
);
