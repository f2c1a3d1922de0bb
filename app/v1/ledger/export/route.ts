import { z } from 'zod';
import { ledgerLines } from '@/lib/gateway/ledger/ledger';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/ledger/export',
    summary: 'Export the ledger, or its part after an entry, for `doorward verify`',
    access: ['read'],
    query: z.object({ after: z.coerce.number().int().nonnegative().optional() }),
    reply: 'application/x-ndjson',
    handle: ({ actor, query }) =>
      download(ledgerLines(actor, query.after), 'application/x-ndjson', 'doorward-ledger.jsonl'),
  }),
);
