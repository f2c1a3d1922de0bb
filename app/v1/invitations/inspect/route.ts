import { inspectInvitation } from '@/lib/gateway/team/invitations';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { codeBody, invitationOfferSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/invitations/inspect',
    summary: 'Read what an invitation offers, without using it',
    access: 'public',
    body: codeBody,
    reply: invitationOfferSchema,
    handle: ({ body }) => inspectInvitation(body.code),
  }),
);
