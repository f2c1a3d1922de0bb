import { z } from 'zod';
import { listVersions } from '@/lib/gateway/policy/versions';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf, pageQuery } from '@/lib/wire/page';
import { policyVersionSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/policy/versions',
    summary: 'List the versions of the policy, newest first',
    access: ['read'],
    query: z.object(pageQuery),
    reply: pageOf(policyVersionSchema),
    handle: ({ actor, query }) => listVersions(actor, query),
  }),
);
