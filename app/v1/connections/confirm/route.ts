import { confirmConnection } from '@/lib/gateway/team/connect';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { connectionBody } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/connections/confirm',
    summary: "Let the machine that shows this code collect a key, for an agent of the person's own",
    access: 'anyone',
    body: connectionBody,
    handle: ({ actor, body }) => confirmConnection(actor, body),
  }),
);
