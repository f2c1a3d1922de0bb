import { z } from 'zod';
import { createGrant } from '@/lib/gateway/grants/create';
import { listGrants } from '@/lib/gateway/grants/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { grantBody, grantSchema } from '@/lib/wire/grants';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/grants',
    summary: 'List the active grants, or also those that ended within a week',
    access: ['read', 'approve'],
    query: z.object({ show: z.enum(['active', 'recent']).default('active') }),
    reply: pageOf(grantSchema),
    handle: async ({ actor, query }) => ({ items: await listGrants(actor, query.show), next_cursor: null }),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/grants',
    summary: 'Let an agent do one thing without asking, for at most 8 hours',
    access: ['approve'],
    body: grantBody,
    reply: grantSchema,
    handle: ({ actor, body }) => createGrant(actor, body),
  }),
);
