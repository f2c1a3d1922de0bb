import { acceptArchive, archiveLines } from '@/lib/gateway/ledger/archive';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { route } from '@/lib/http/route';
import { archivedSchema, archiveQuery } from '@/lib/wire/archive';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/ledger/archive',
    summary: 'Download the oldest stretch of the ledger as a signed archive. It changes nothing',
    access: ['admin'],
    query: archiveQuery,
    reply: 'application/x-ndjson',
    handle({ actor, query }) {
      const name = `doorward-archive-${query.before.slice(0, 10)}.jsonl`;
      return download(archiveLines(actor, new Date(query.before)), 'application/x-ndjson', name);
    },
  }),
  endpoint({
    method: 'POST',
    path: '/v1/ledger/archive',
    summary:
      'Send a saved archive back as the body. If it verifies, its entries and settled requests are dropped',
    access: ['admin'],
    reply: archivedSchema,
    handle: ({ actor, request }) => acceptArchive(actor, request.body),
  }),
);
