import { listRules } from '@/lib/gateway/policy/rules';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { ruleViewSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/policy/rules',
    summary: 'List the rules in force, with their examples and recent hits',
    access: ['read'],
    reply: pageOf(ruleViewSchema),
    handle: async ({ actor }) => ({ items: await listRules(actor), next_cursor: null }),
  }),
);
