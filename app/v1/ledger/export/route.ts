import { ledgerLines } from '@/lib/gateway/ledger/ledger';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/ledger/export',
    summary: 'Export the whole ledger, for `doorward verify`',
    access: ['read'],
    reply: 'application/x-ndjson',
    handle: ({ actor }) => download(ledgerLines(actor), 'application/x-ndjson', 'doorward-ledger.jsonl'),
  }),
);
