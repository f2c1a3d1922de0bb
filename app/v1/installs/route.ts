import { reportInstall } from '@/lib/gateway/coverage/report';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { installBody } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/installs',
    summary: "Say that this agent's hooks were installed on a machine, or removed from it",
    access: ['request'],
    body: installBody,
    handle: ({ actor, body }) => reportInstall(actor, body),
  }),
);
