import { listApps } from '@/lib/gateway/apps/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { appSchema } from '@/lib/wire/apps';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/apps',
    summary: 'The apps that have published a frame',
    access: ['read', 'request'],
    reply: pageOf(appSchema),
    handle: async ({ actor }) => ({ items: await listApps(actor), next_cursor: null }),
  }),
);
