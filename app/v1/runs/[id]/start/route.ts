import { startRun } from '@/lib/gateway/runs/start';
import { endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import { route } from '@/lib/http/route';
import { startedRunSchema, startRunBody } from '@/lib/wire/runs';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/runs/{id}/start',
    summary: 'Spend an allowed or approved run, and get its redacted prompt and context pack',
    access: ['request'],
    body: startRunBody,
    reply: startedRunSchema,
    handle: ({ actor, params, body, request }) =>
      startRun(actor, params.id, body.proposal, idempotencyKeyOf(request)),
  }),
);
