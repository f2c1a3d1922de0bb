import { screen } from '@/lib/gateway/runs/screen';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { redactBody, redactedSchema } from '@/lib/wire/runs';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/redact',
    summary: 'Apply the redaction policies at one stage. When it is held, wait on the request and call again',
    access: ['request'],
    body: redactBody,
    reply: redactedSchema,
    handle: ({ actor, body }) => screen(actor, body),
  }),
);
