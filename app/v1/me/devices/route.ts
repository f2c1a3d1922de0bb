import { listDevices } from '@/lib/gateway/team/account';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pageOf } from '@/lib/wire/page';
import { deviceSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/me/devices',
    summary: "List the person's signed-in devices",
    access: 'anyone',
    reply: pageOf(deviceSchema),
    handle: async ({ actor }) => ({ items: await listDevices(actor), next_cursor: null }),
  }),
);
