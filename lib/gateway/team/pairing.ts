import { randomUUID } from 'node:crypto';
import { and, eq, gt, isNull, lt } from 'drizzle-orm';
import { type Actor, requirePerson } from '@/lib/auth/actor';
import { insertSession } from '@/lib/auth/sessions';
import { isProblem, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { secondsAfter } from '@/lib/core/time';
import { sessions, users } from '@/lib/db/schema/access';
import { pairings } from '@/lib/db/schema/team';
import { tenants } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { isLoopback } from '@/lib/runtime/settings';
import type { NewPairing, Pairing, PairingOffer } from '@/lib/wire/team';
import { asUser } from './as-user';
import { newCode, readCode, usable } from './codes';

const LIFETIME_SECONDS = 300;
/** For this long a spent code is still known, and can say that it was used or has expired. */
const MEMORY_SECONDS = 30 * 86_400;

/** A code that signs another device in as this person. It ends the one that this browser showed before. */
export function startPairing(actor: Actor, origin: string): Promise<NewPairing> {
  const { personId, sessionId } = requirePerson(actor);
  const [id, { code, hash }] = [randomUUID(), newCode('pairing', actor.tenantId)];
  return write(actor.tenantId, async (w) => {
    await w.tx.delete(pairings).where(lt(pairings.expires_at, secondsAfter(w.now, -MEMORY_SECONDS)));
    await w.tx
      .update(pairings)
      .set({ expires_at: w.now })
      .where(
        and(eq(pairings.session_id, sessionId), isNull(pairings.used_at), gt(pairings.expires_at, w.now)),
      );
    const expires_at = secondsAfter(w.now, LIFETIME_SECONDS);
    await w.tx.insert(pairings).values({
      id,
      tenant_id: w.tenantId,
      code_hash: hash,
      user_id: personId,
      session_id: sessionId,
      expires_at,
    });
    const reachable = !isLoopback(new URL(origin).hostname);
    return {
      id,
      code,
      url: `${origin}/pair#${code}`,
      reachable,
      used: false,
      expires_at: expires_at.toISOString(),
    };
  });
}

export async function getPairing(actor: Actor, id: string): Promise<Pairing> {
  const own = and(eq(pairings.id, id), eq(pairings.user_id, requirePerson(actor).personId));
  const [row] = isUuid(id)
    ? await withTenant(actor.tenantId, (tx) => tx.select().from(pairings).where(own))
    : [];
  if (!row) throw notFound('pairing');
  return { id, used: row.used_at !== null, expires_at: row.expires_at.toISOString() };
}

async function findPairing(tx: Tx, hash: string) {
  const [row] = await tx.select().from(pairings).where(eq(pairings.code_hash, hash));
  const shownBy =
    row && (await asUser(tx, row.user_id, () => tx.$count(sessions, eq(sessions.id, row.session_id))));
  return usable('pairing', row && { ...row, revoked_at: shownBy ? null : new Date() });
}

/** Says whose code it is, and spends nothing: a camera app may open a link before its person does. */
export function inspectPairing(code: string): Promise<PairingOffer> {
  const { tenantId, hash } = readCode('pairing', code);
  return withTenant(tenantId, async (tx) => {
    const pairing = await findPairing(tx, hash);
    if (isProblem(pairing)) throw pairing;
    const [offer] = await tx
      .select({ email: users.email, tenant_name: tenants.name })
      .from(tenants)
      .innerJoin(users, eq(users.id, pairing.user_id));
    if (!offer) throw notFound('member');
    return offer;
  });
}

/** Spends the code, and opens the device's session in the same commit. */
export async function redeemPairing(code: string, userAgent: string) {
  await inspectPairing(code);
  const { tenantId, hash } = readCode('pairing', code);
  return write(tenantId, async (w) => {
    const pairing = await findPairing(w.tx, hash);
    if (isProblem(pairing)) return pairing;
    const userId = pairing.user_id;
    await w.tx.update(pairings).set({ used_at: w.now }).where(eq(pairings.id, pairing.id));
    const sid = await asUser(w.tx, userId, async () => {
      const [shownBy] = await w.tx.select().from(sessions).where(eq(sessions.id, pairing.session_id));
      const pairedFrom = [...(shownBy?.paired_from ?? []), pairing.session_id];
      return insertSession(w.tx, { userId, method: 'pairing', userAgent, tenantId, pairedFrom });
    });
    w.append({ event: 'device.paired', actorId: `user:${userId}`, payload: { id: sid } });
    return { sub: userId, sid };
  });
}
