import { reportUndo } from '@/lib/gateway/requests/undone';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { requestSchema, undoReportSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/undone',
    summary: "Report that a call's changes to files were undone on the agent's machine",
    access: ['request'],
    body: undoReportSchema,
    reply: requestSchema,
    handle: ({ actor, body }) => reportUndo(actor, body),
  }),
);
