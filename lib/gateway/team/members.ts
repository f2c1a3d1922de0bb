import { and, eq, isNull } from 'drizzle-orm';
import { type Actor, hasScope, ROLE_SCOPES, requireScope } from '@/lib/auth/actor';
import { conflict, isProblem, notFound } from '@/lib/core/errors';
import type { KeyScope, Role } from '@/lib/core/vocabulary';
import { agents, keys, memberships } from '@/lib/db/schema/access';
import { invitations, pairings, pushSubscriptions } from '@/lib/db/schema/team';
import { withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import type { Member, MemberPatch } from '@/lib/wire/team';
import { revokeKeys } from '../access/keys';
import { markRemoved } from '../access/members';
import { applyMinimumModes } from '../access/modes';
import { liveSubscriptions, requestSweep } from '../notifications/push/subscriptions';
import { voidVotes } from '../requests/void-votes';
import { revokeInvitations } from './invitations';
import { type Colleague, canApprove, readRoster } from './roster';

const toMember = (member: Colleague): Member => ({ ...member, joined_at: member.joined_at.toISOString() });

export function listMembers(actor: Actor): Promise<Member[]> {
  requireScope(actor, 'read');
  return withTenant(actor.tenantId, async (tx) => {
    const members = (await readRoster(tx)).map(toMember);
    if (!hasScope(actor, 'admin')) return members;
    const devices = await liveSubscriptions(tx);
    return members.map((member) => {
      const theirs = devices.filter(({ user_id }) => user_id === member.id);
      const push =
        theirs.length > 0 ? (theirs.every(({ last_error }) => last_error) ? 'failing' : 'on') : 'off';
      return { ...member, push };
    });
  });
}

/** Takes from a person's keys every scope that they could not give a key today. */
async function narrowKeys(write: Write, actorId: string, userId: string, role: Role): Promise<void> {
  const theirs = await write.tx
    .select({ id: keys.id, scopes: keys.scopes, owner_id: agents.owner_id })
    .from(keys)
    .leftJoin(agents, eq(agents.id, keys.agent_id))
    .where(and(eq(keys.person_id, userId), isNull(keys.revoked_at)));
  for (const { id, scopes: before, owner_id } of theirs) {
    const mayKeep = (scope: KeyScope) =>
      scope === 'request' ? owner_id === userId : ROLE_SCOPES[role].includes(scope);
    const scopes = before.filter(mayKeep);
    if (scopes.length === before.length) continue;
    if (scopes.length === 0 || before.includes('request')) await revokeKeys(write, actorId, eq(keys.id, id));
    else {
      await write.tx.update(keys).set({ scopes, instance_admin: false }).where(eq(keys.id, id));
      write.append({ event: 'key.narrowed', actorId, payload: { id, scopes } });
    }
  }
}

/** Finds the member and ends what they may no longer do. A role of null is no standing at all. */
async function moveTo(write: Write, actorId: string, id: string, role: Role | null) {
  const roster = await readRoster(write.tx);
  const member = roster.find((each) => each.id === id);
  if (!member) return notFound('member');
  if (role === 'admin') return member;
  if (member.role === 'admin' && !roster.some((other) => other !== member && other.role === 'admin')) {
    return conflict('last_admin', 'This is the last admin. Make someone else an admin first.');
  }
  await (role ? narrowKeys(write, actorId, id, role) : revokeKeys(write, actorId, eq(keys.person_id, id)));
  await revokeInvitations(write, actorId, eq(invitations.invited_by, id));
  if (!role || !canApprove({ role })) await voidVotes(write, actorId, (vote) => vote.person_id === id);
  return member;
}

/** What an admin does by hand, and single sign-on by the provider's groups. */
export async function amendMember(write: Write, actorId: string, id: string, change: MemberPatch) {
  const before = (await readRoster(write.tx)).find((each) => each.id === id);
  if (!before) return notFound('member');
  const { role = before.role } = change;
  const groups = [...new Set(change.groups ?? before.groups)].sort();
  if (role === before.role && groups.join() === before.groups.join()) return toMember(before);
  const member = role === before.role ? before : await moveTo(write, actorId, id, role);
  if (isProblem(member)) return member;
  await write.tx.update(memberships).set({ role, groups }).where(eq(memberships.user_id, id));
  write.append({
    event: 'member.changed',
    actorId,
    payload: { user_id: id, role, groups, was: before.role },
  });
  await applyMinimumModes(write, actorId);
  await requestSweep(write);
  return toMember({ ...before, role, groups });
}

export function changeMember(actor: Actor, id: string, change: MemberPatch): Promise<Member> {
  requireScope(actor, 'admin');
  return write(actor.tenantId, (w) => amendMember(w, actor.id, id, change));
}

/** An admin removes anyone, and a person can leave. */
export async function removeMember(actor: Actor, id: string): Promise<void> {
  if (actor.type !== 'person' || actor.personId !== id) requireScope(actor, 'admin');
  await write(actor.tenantId, async (w) => {
    const member = await moveTo(w, actor.id, id, null);
    if (isProblem(member)) return member;
    for (const table of [memberships, pushSubscriptions, pairings])
      await w.tx.delete(table).where(eq(table.user_id, id));
    await markRemoved(w, id);
    w.append({ event: 'member.removed', actorId: actor.id, payload: { user_id: id, was: member.role } });
    return requestSweep(w);
  });
}
