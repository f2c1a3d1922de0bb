import { sessionReceipt } from '@/lib/gateway/sessions/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { runReceiptSchema, sessionReceiptQuery } from '@/lib/wire/runs';
import { renderReceipt } from '../../runs/render-receipt';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/sessions/receipt',
    summary: "Read an agent session's receipt as JSON or Markdown",
    access: ['read', 'request', 'member'],
    query: sessionReceiptQuery,
    reply: runReceiptSchema,
    handle: async ({ actor, query }) =>
      renderReceipt(await sessionReceipt(actor, query.session_id, query.agent_id), query.format),
  }),
);
