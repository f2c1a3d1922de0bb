import { originOf } from '@/lib/auth/origin';
import { invite, listInvitations } from '@/lib/gateway/team/invitations';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { sharedOrigin } from '@/lib/net/lan';
import { pageOf } from '@/lib/wire/page';
import { invitationBody, invitationSchema, newInvitationSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/invitations',
    summary: 'Make an invitation link',
    access: ['admin'],
    body: invitationBody,
    reply: newInvitationSchema,
    handle: ({ actor, body, request }) => invite(actor, body, sharedOrigin(originOf(request.headers))),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/invitations',
    summary: 'List open invitations',
    access: ['admin'],
    reply: pageOf(invitationSchema),
    handle: async ({ actor }) => ({ items: await listInvitations(actor), next_cursor: null }),
  }),
);
