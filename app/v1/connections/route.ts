import { startConnection } from '@/lib/gateway/team/connect';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { newConnectionSchema } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/connections',
    summary: 'Begin to connect a machine: get the code that its person confirms',
    access: 'public',
    reply: newConnectionSchema,
    handle: () => startConnection(),
  }),
);
