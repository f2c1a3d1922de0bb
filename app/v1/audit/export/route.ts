import { exportAudit } from '@/lib/gateway/traces/audit';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { route } from '@/lib/http/route';
import { auditQuery } from '@/lib/wire/traces';

const MEDIA_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv; charset=utf-8' } as const;

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/audit/export',
    summary: 'Export the requests that match, newest first, as JSON Lines or CSV',
    access: ['read'],
    query: auditQuery,
    reply: MEDIA_TYPES.jsonl,
    handle: ({ actor, query: { format, ...filter } }) =>
      download(exportAudit(actor, filter, format), MEDIA_TYPES[format], `doorward-audit.${format}`),
  }),
);
