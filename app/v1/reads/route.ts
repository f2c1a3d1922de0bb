import { screen } from '@/lib/gateway/runs/screen';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { readBody, redactedSchema } from '@/lib/wire/runs';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/reads',
    summary: 'Report untrusted text that an agent is about to read, and get it back redacted and fenced',
    access: ['request'],
    body: readBody,
    reply: redactedSchema,
    handle: ({ actor, body }) => screen(actor, { ...body, stage: 'before_prompt' }),
  }),
);
