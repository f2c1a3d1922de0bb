import { exportAudit } from '@/lib/gateway/traces/audit';
import { readTrace } from '@/lib/gateway/traces/trace';
import { type Endpoint, endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { auditQuery, requestTraceSchema } from '@/lib/wire/traces';

const MEDIA_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv; charset=utf-8' } as const;

export const tracesEndpoints: Endpoint[] = [
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/trace',
    summary: "Replay a request: its steps, its verdict then and today, and the ledger's verification",
    access: ['read', 'request'],
    reply: requestTraceSchema,
    handle: ({ actor, params }) => readTrace(actor, params.id),
  }),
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
];
