import { finishRun } from '@/lib/gateway/runs/finish';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { finishedRunSchema, finishRunBody } from '@/lib/wire/runs';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/runs/{id}/finish',
    summary: 'End a run, and get its redacted result and its receipt',
    access: ['request'],
    body: finishRunBody,
    reply: finishedRunSchema,
    handle: ({ actor, params, body }) => finishRun(actor, params.id, body),
  }),
);
