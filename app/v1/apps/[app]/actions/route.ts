import { listActivity } from '@/lib/gateway/apps/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { appActivitySchema } from '@/lib/wire/apps';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/apps/{app}/actions',
    summary: "How an app's latest 20 requests stand",
    access: ['read', 'request'],
    reply: pageOf(appActivitySchema),
    handle: async ({ actor, params }) => ({
      items: await listActivity(actor, params.app),
      next_cursor: null,
    }),
  }),
);
