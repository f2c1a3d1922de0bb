import { and, arrayContains, desc, eq, gt, ne, or } from 'drizzle-orm';
import { type Actor, requirePerson } from '@/lib/auth/actor';
import { findUser, hashPassword, requirePassword } from '@/lib/auth/passwords';
import { conflict, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { secondsAfter } from '@/lib/core/time';
import { memberships, sessions, users } from '@/lib/db/schema/access';
import { pushSubscriptions } from '@/lib/db/schema/team';
import { callDefiner, withTenant, withUser } from '@/lib/db/transaction';
import { SYSTEM, write } from '@/lib/ledger/writer';
import { randomToken } from '@/lib/runtime/secrets';
import { emailSchema } from '@/lib/wire/access';
import type { AccountPatch, Device } from '@/lib/wire/team';
import { asUser } from './as-user';

const RECOVERY_SECONDS = 3600;

export async function changeAccount(actor: Actor, { name, mine_only }: AccountPatch): Promise<void> {
  const { personId } = requirePerson(actor);
  await write(actor.tenantId, async (w) => {
    if (mine_only !== undefined)
      await w.tx.update(memberships).set({ mine_only }).where(eq(memberships.user_id, personId));
    if (name === undefined) return;
    await asUser(w.tx, personId, () => w.tx.update(users).set({ name }).where(eq(users.id, personId)));
    w.append({ event: 'member.renamed', actorId: actor.id, payload: { user_id: personId } });
  });
}

/** Whoever knew the old password may be signed in, so every other session ends. */
async function setPassword(userId: string, password: string, actorId: string, keptSession?: string) {
  const password_hash = await hashPassword(password);
  await withUser(userId, async (tx) => {
    await tx.update(users).set({ password_hash }).where(eq(users.id, userId));
    await tx.delete(sessions).where(keptSession ? ne(sessions.id, keptSession) : undefined);
  });
  for (const tenantId of await callDefiner<string[]>('tenant_ids')) {
    if ((await withTenant(tenantId, (tx) => tx.$count(memberships, eq(memberships.user_id, userId)))) === 0)
      continue;
    await write(tenantId, async (w) => {
      w.append({ event: 'member.password_changed', actorId, payload: { user_id: userId } });
    });
  }
}

export async function changePassword(
  actor: Actor,
  { current, password }: { current: string; password: string },
) {
  const { id, email, personId, sessionId } = requirePerson(actor);
  if (!(await findUser(email))?.password_hash) {
    throw conflict('no_password', 'This account uses single sign-on, and has no password.');
  }
  await requirePassword(email, current, { id: sessionId, isKnown: true });
  await setPassword(personId, password, id, sessionId);
}

/** For the server's owner alone: gives an account a new, random password, which for a while works even with passwords off. */
export async function resetPassword(address: string): Promise<{ email: string; password: string }> {
  const { data: email } = emailSchema.safeParse(address);
  const user = email && (await findUser(email));
  if (!email || !user) throw new Error(`No account has the address ${address}.`);
  const password = randomToken().slice(0, 20);
  await setPassword(user.id, password, SYSTEM);
  const password_until = secondsAfter(new Date(), RECOVERY_SECONDS);
  await withUser(user.id, (tx) => tx.update(users).set({ password_until }).where(eq(users.id, user.id)));
  return { email, password };
}

export async function listDevices(actor: Actor): Promise<Device[]> {
  const { personId, sessionId } = requirePerson(actor);
  const rows = await withTenant(actor.tenantId, (tx) =>
    asUser(tx, personId, () =>
      tx
        .select({ session: sessions, push: pushSubscriptions.session_id })
        .from(sessions)
        .leftJoin(pushSubscriptions, eq(pushSubscriptions.session_id, sessions.id))
        .where(gt(sessions.expires_at, new Date()))
        .orderBy(desc(sessions.created_at)),
    ),
  );
  return rows.map(({ session: { id, method, user_agent, last_seen_at, expires_at }, push }) => ({
    id,
    method,
    user_agent,
    current: id === sessionId,
    push: push !== null,
    last_seen_at: last_seen_at.toISOString(),
    expires_at: expires_at.toISOString(),
  }));
}

/** Signs a device out, which also ends its pushes. So go all that were paired from it, but for the one that asks. */
export async function revokeDevice(actor: Actor, id: string): Promise<void> {
  const { personId, sessionId } = requirePerson(actor);
  if (!isUuid(id)) throw notFound('device');
  await write(actor.tenantId, async (w) => {
    const isPairedFromIt = and(arrayContains(sessions.paired_from, [id]), ne(sessions.id, sessionId));
    const own = and(or(eq(sessions.id, id), isPairedFromIt), eq(sessions.user_id, personId));
    const ended = await asUser(w.tx, personId, () => w.tx.delete(sessions).where(own).returning());
    if (ended.length === 0) return notFound('device');
    for (const device of ended)
      w.append({ event: 'device.revoked', actorId: actor.id, payload: { id: device.id } });
    return undefined;
  });
}
