import { changePassword } from '@/lib/gateway/team/account';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { passwordBody } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'PUT',
    path: '/v1/me/password',
    summary: "Change the person's password, and sign their other devices out",
    access: 'anyone',
    body: passwordBody,
    handle: ({ actor, body }) => changePassword(actor, body),
  }),
);
