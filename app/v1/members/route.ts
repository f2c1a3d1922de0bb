import { listMembers } from '@/lib/gateway/team/members';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { memberSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/members',
    summary: "List the tenant's members",
    access: ['read'],
    reply: pageOf(memberSchema),
    handle: async ({ actor }) => ({ items: await listMembers(actor), next_cursor: null }),
  }),
);
