import { listWarnings } from '@/lib/gateway/answers/identity';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { flaggedRequestSchema, identityListQuery } from '@/lib/wire/answers';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/identity/warnings',
    summary: 'List requests with identity warnings, newest first',
    access: ['read'],
    query: identityListQuery,
    reply: pageOf(flaggedRequestSchema),
    handle: ({ actor, query }) => listWarnings(actor, query),
  }),
);
