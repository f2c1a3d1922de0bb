import { importDocuments } from '@/lib/gateway/runs/registry';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { importBody, importedSchema } from '@/lib/wire/registry';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/registry/import',
    summary: 'Register or replace pwcli-core documents: all of them, or none',
    access: ['admin'],
    body: importBody,
    reply: importedSchema,
    handle: ({ actor, body }) => importDocuments(actor, body.documents, body.names),
  }),
);
