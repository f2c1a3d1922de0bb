import { readVersion } from '@/lib/gateway/policy/versions';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { policyVersionDetailSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/policy/versions/{version}',
    summary: 'Read one version of the policy, or `live`',
    access: ['read'],
    reply: policyVersionDetailSchema,
    handle: ({ actor, params }) => readVersion(actor, params.version),
  }),
);
