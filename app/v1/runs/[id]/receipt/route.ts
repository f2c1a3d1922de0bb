import { readRun } from '@/lib/gateway/runs/records';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { receiptQuery, runReceiptSchema } from '@/lib/wire/runs';
import { renderReceipt } from '../../render-receipt';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/runs/{id}/receipt',
    summary: "Read a run's receipt as JSON, as Markdown or as pwcli-core 1.0.0",
    access: ['read', 'request'],
    query: receiptQuery,
    reply: runReceiptSchema,
    handle: async ({ actor, params, query }) =>
      renderReceipt((await readRun(actor, params.id)).receipt, query.format),
  }),
);
