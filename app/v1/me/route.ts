import { describeActor } from '@/lib/auth/describe-actor';
import { changeAccount } from '@/lib/gateway/team/account';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { meSchema } from '@/lib/wire/access';
import { accountPatch } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/me',
    summary: 'Describe the caller',
    access: 'anyone',
    reply: meSchema,
    handle: ({ actor, request }) => describeActor(actor, request.headers),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/me',
    summary: "Change the person's name, or what their queue shows",
    access: 'anyone',
    body: accountPatch,
    handle: ({ actor, body }) => changeAccount(actor, body),
  }),
);
