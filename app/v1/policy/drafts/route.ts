import { listDrafts } from '@/lib/gateway/policy/drafts';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { ruleDraftSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/policy/drafts',
    summary: 'List drafted rule changes, each with its back-test',
    access: ['read'],
    reply: pageOf(ruleDraftSchema),
    handle: async ({ actor }) => ({ items: await listDrafts(actor), next_cursor: null }),
  }),
);
