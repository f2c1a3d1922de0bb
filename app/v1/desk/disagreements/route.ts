import { z } from 'zod';
import { listDisagreements } from '@/lib/gateway/labels/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { disagreementSchema } from '@/lib/wire/labels';
import { pageOf, pageQuery } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/desk/disagreements',
    summary: 'List the requests whose labels disagree',
    access: ['label', 'read'],
    query: z.object(pageQuery),
    reply: pageOf(disagreementSchema),
    handle: ({ actor, query }) => listDisagreements(actor, query),
  }),
);
