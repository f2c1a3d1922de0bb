import { listSessions } from '@/lib/gateway/apps/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { appSessionSchema } from '@/lib/wire/apps';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/apps/{app}/sessions',
    summary: "An app's sessions, newest first",
    access: ['read'],
    reply: pageOf(appSessionSchema),
    handle: async ({ actor, params }) => ({
      items: await listSessions(actor, params.app),
      next_cursor: null,
    }),
  }),
);
