import { randomUUID } from 'node:crypto';
import { and, desc, eq, gt, isNull, type SQL } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { findUser, hashPassword, requirePassword } from '@/lib/auth/passwords';
import { passwordsAreOff, singleSignOn } from '@/lib/auth/single-sign-on';
import { badInput, conflict, isProblem, notFound } from '@/lib/core/errors';
import { isUuid, parseInput } from '@/lib/core/parse';
import { secondsAfter } from '@/lib/core/time';
import { memberships } from '@/lib/db/schema/access';
import { invitations } from '@/lib/db/schema/team';
import { tenants } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import {
  type AcceptBody,
  type Invitation,
  type InvitationBody,
  type InvitationOffer,
  type NewInvitation,
  passwordBody,
} from '@/lib/wire/team';
import { addMember, createUser } from '../access/members';
import { newCode, readCode, usable } from './codes';
import { readRoster } from './roster';

const LIFETIME_SECONDS = 7 * 86_400;

const isOpen = and(isNull(invitations.used_at), isNull(invitations.revoked_at));
const alreadyMember = (email: string) => conflict('already_member', `${email} is a member already.`);

export async function revokeInvitations(write: Write, actorId: string, which: SQL): Promise<number> {
  const revoked = await write.tx
    .update(invitations)
    .set({ revoked_at: write.now })
    .where(and(which, isOpen))
    .returning({ id: invitations.id });
  for (const payload of revoked) write.append({ event: 'invitation.revoked', actorId, payload });
  return revoked.length;
}

/** Inviting an address again replaces its earlier link. */
export function invite(
  actor: Actor,
  { email, role }: InvitationBody,
  origin: string,
): Promise<NewInvitation> {
  requireScope(actor, 'admin');
  const [id, { code, hash }] = [randomUUID(), newCode('invitation', actor.tenantId)];
  return write(actor.tenantId, async (w) => {
    if ((await readRoster(w.tx)).some((member) => member.email === email)) return alreadyMember(email);
    await revokeInvitations(w, actor.id, eq(invitations.email, email));
    const expires_at = secondsAfter(w.now, LIFETIME_SECONDS);
    await w.tx.insert(invitations).values({
      id,
      tenant_id: w.tenantId,
      code_hash: hash,
      email,
      role,
      invited_by: actor.personId,
      created_at: w.now,
      expires_at,
    });
    w.append({ event: 'invitation.created', actorId: actor.id, payload: { id, role } });
    // In the fragment, which no proxy's log sees.
    return { id, email, role, expires_at: expires_at.toISOString(), code, url: `${origin}/invite#${code}` };
  });
}

export async function listInvitations(actor: Actor): Promise<Invitation[]> {
  requireScope(actor, 'admin');
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx
      .select()
      .from(invitations)
      .where(and(isOpen, gt(invitations.expires_at, new Date())))
      .orderBy(desc(invitations.created_at)),
  );
  return rows.map(({ id, email, role, expires_at }) => ({
    id,
    email,
    role,
    expires_at: expires_at.toISOString(),
  }));
}

export async function revokeInvitation(actor: Actor, id: string): Promise<void> {
  requireScope(actor, 'admin');
  const count =
    isUuid(id) &&
    (await write(actor.tenantId, (w) => revokeInvitations(w, actor.id, eq(invitations.id, id))));
  if (!count) throw notFound('invitation');
}

async function findInvitation(tx: Tx, hash: string) {
  const [row] = await tx.select().from(invitations).where(eq(invitations.code_hash, hash));
  return usable('invitation', row);
}

export async function inspectInvitation(code: string): Promise<InvitationOffer> {
  const { tenantId, hash } = readCode('invitation', code);
  const [invitation, [tenant]] = await withTenant(tenantId, (tx) =>
    Promise.all([findInvitation(tx, hash), tx.select({ name: tenants.name }).from(tenants)]),
  );
  if (isProblem(invitation)) throw invitation;
  const { email, role } = invitation;
  const user = await findUser(email);
  const account = user?.password_hash ? 'password' : user || passwordsAreOff() ? 'sso' : 'none';
  return { tenant_name: tenant?.name ?? '', email, role, account, sso: singleSignOn()?.name ?? null };
}

async function newPasswordHash(password: string | undefined): Promise<string | null> {
  if (password === undefined && singleSignOn()) return null;
  if (passwordsAreOff()) throw badInput('password: passwords are off here, so join with single sign-on');
  return hashPassword(parseInput(passwordBody.pick({ password: true }), { password }).password);
}

/**
 * An invitation never opens an existing account, since any tenant's admin can make one for any address. And an
 * account with a password joins only by that password: whoever chose it would come along.
 */
export async function acceptInvitation({ code, name, password }: AcceptBody) {
  const { tenantId, hash } = readCode('invitation', code);
  const { email } = await inspectInvitation(code);
  const user = await findUser(email);
  if (user?.password_hash) await requirePassword(email, password ?? '', { id: hash, isKnown: false });
  else if (user && password !== undefined) throw badInput('password: this account uses single sign-on');
  const passwordHash = user ? null : await newPasswordHash(password);

  return write(tenantId, async (w) => {
    const invitation = await findInvitation(w.tx, hash);
    if (isProblem(invitation)) return invitation;
    if (user && (await w.tx.$count(memberships, eq(memberships.user_id, user.id))) > 0)
      return alreadyMember(email);
    const userId = user?.id ?? (await createUser(w, { email, name, passwordHash }));
    await w.tx.update(invitations).set({ used_at: w.now }).where(eq(invitations.id, invitation.id));
    w.append({ event: 'invitation.accepted', actorId: `user:${userId}`, payload: { id: invitation.id } });
    await addMember(w, `user:${userId}`, userId, invitation.role);
    return { email, tenant_id: tenantId };
  });
}
