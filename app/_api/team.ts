import { z } from 'zod';
import { isCrossSite, originOf } from '@/lib/auth/origin';
import { sessionCookie } from '@/lib/auth/sessions';
import { forbidden } from '@/lib/core/errors';
import { changePassword, listDevices, rename, revokeDevice } from '@/lib/gateway/team/account';
import {
  acceptInvitation,
  inspectInvitation,
  invite,
  listInvitations,
  revokeInvitation,
} from '@/lib/gateway/team/invitations';
import { changeRole, listMembers, removeMember } from '@/lib/gateway/team/members';
import { getPairing, inspectPairing, redeemPairing, startPairing } from '@/lib/gateway/team/pairing';
import { endpoint } from '@/lib/http/endpoint';
import { json } from '@/lib/http/replies';
import { sharedOrigin } from '@/lib/net/lan';
import { pageOf } from '@/lib/wire/page';
import {
  acceptBody,
  accountPatch,
  codeBody,
  deviceSchema,
  invitationBody,
  invitationOfferSchema,
  invitationSchema,
  memberPatch,
  memberSchema,
  newInvitationSchema,
  newPairingSchema,
  pairingOfferSchema,
  pairingSchema,
  passwordBody,
} from '@/lib/wire/team';
import { notificationEndpoints } from './team-notifications';

const linkOrigin = ({ headers }: Request) => sharedOrigin(originOf(headers));

async function pairDevice(code: string, { headers }: Request): Promise<Response> {
  // Or another site could sign a visitor in to an account of its choosing.
  if (isCrossSite(headers)) throw forbidden('A device pairs only from the console itself.', 'cross_site');
  const token = await redeemPairing(code, headers.get('user-agent') ?? '');
  const response = json({});
  response.headers.set('set-cookie', await sessionCookie(token, originOf(headers)));
  return response;
}

export const teamEndpoints = [
  endpoint({
    method: 'GET',
    path: '/v1/members',
    summary: "List the tenant's members",
    access: ['read'],
    reply: pageOf(memberSchema),
    handle: async ({ actor }) => ({ items: await listMembers(actor), next_cursor: null }),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/members/{id}',
    summary: "Change a member's role. Their keys lose what the new role lacks",
    access: ['admin'],
    body: memberPatch,
    reply: memberSchema,
    handle: ({ actor, params, body }) => changeRole(actor, params.id, body.role),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/members/{id}',
    summary: 'Remove a member and revoke their keys (admins; any member, to leave)',
    access: 'anyone',
    handle: ({ actor, params }) => removeMember(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/invitations',
    summary: 'Make an invitation link',
    access: ['admin'],
    body: invitationBody,
    reply: newInvitationSchema,
    handle: ({ actor, body, request }) => invite(actor, body, linkOrigin(request)),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/invitations',
    summary: 'List open invitations',
    access: ['admin'],
    reply: pageOf(invitationSchema),
    handle: async ({ actor }) => ({ items: await listInvitations(actor), next_cursor: null }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/invitations/{id}',
    summary: 'Withdraw an invitation',
    access: ['admin'],
    handle: ({ actor, params }) => revokeInvitation(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/invitations/inspect',
    summary: 'Read what an invitation offers, without using it',
    access: 'public',
    body: codeBody,
    reply: invitationOfferSchema,
    handle: ({ body }) => inspectInvitation(body.code),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/invitations/accept',
    summary: 'Join a tenant by invitation',
    access: 'public',
    body: acceptBody,
    reply: z.object({ email: z.string(), tenant_id: z.uuid() }),
    handle: ({ body }) => acceptInvitation(body),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/me',
    summary: "Change the person's name",
    access: 'anyone',
    body: accountPatch,
    handle: ({ actor, body }) => rename(actor, body.name),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/me/password',
    summary: "Change the person's password, and sign their other devices out",
    access: 'anyone',
    body: passwordBody,
    handle: ({ actor, body }) => changePassword(actor, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/me/devices',
    summary: "List the person's signed-in devices",
    access: 'anyone',
    reply: pageOf(deviceSchema),
    handle: async ({ actor }) => ({ items: await listDevices(actor), next_cursor: null }),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/me/devices/{id}',
    summary: 'Sign a device out',
    access: 'anyone',
    handle: ({ actor, params }) => revokeDevice(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/pairings',
    summary: 'Make a single-use code that signs another device in as this person',
    access: 'anyone',
    reply: newPairingSchema,
    handle: ({ actor, request }) => startPairing(actor, linkOrigin(request)),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/pairings/{id}',
    summary: 'Whether a pairing code has been used',
    access: 'anyone',
    reply: pairingSchema,
    handle: ({ actor, params }) => getPairing(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/pairings/inspect',
    summary: 'Read whose pairing code this is, without using it',
    access: 'public',
    body: codeBody,
    reply: pairingOfferSchema,
    handle: ({ body }) => inspectPairing(body.code),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/pairings/redeem',
    summary: 'Use a pairing code. The reply sets the session cookie',
    access: 'public',
    body: codeBody,
    handle: ({ body, request }) => pairDevice(body.code, request),
  }),
  ...notificationEndpoints,
];
