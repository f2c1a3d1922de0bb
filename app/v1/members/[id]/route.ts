import { changeMember, removeMember } from '@/lib/gateway/team/members';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { memberPatch, memberSchema } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'PATCH',
    path: '/v1/members/{id}',
    summary: "Change a member's role or groups. Their keys lose what the new role lacks",
    access: ['admin'],
    body: memberPatch,
    reply: memberSchema,
    handle: ({ actor, params, body }) => changeMember(actor, params.id, body),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/members/{id}',
    summary: 'Remove a member and revoke their keys (admins; any member, to leave)',
    access: 'anyone',
    handle: ({ actor, params }) => removeMember(actor, params.id),
  }),
);
