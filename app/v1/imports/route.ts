import { importPast } from '@/lib/gateway/labels/import';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { importBody, importReplySchema } from '@/lib/wire/labels';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/imports',
    summary: 'Record past tool calls and their labels, as `doorward import` does',
    access: ['label', 'admin'],
    body: importBody,
    reply: importReplySchema,
    handle: ({ actor, body }) => importPast(actor, body),
  }),
);
