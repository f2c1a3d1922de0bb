import { and, eq, gt, or } from 'drizzle-orm';
import { type Actor, requirePerson } from '@/lib/auth/actor';
import { sessions } from '@/lib/db/schema/access';
import { pushSubscriptions } from '@/lib/db/schema/team';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import { write } from '@/lib/ledger/writer';
import { resolvePublic } from '@/lib/net/safe-fetch';
import { checkPushKeys, vapidKeys } from '@/lib/notify/push';
import { encrypt, keyedHash } from '@/lib/runtime/secrets';
import type { PushState, Subscription } from '@/lib/wire/notifications';
import { schedule } from '../../tasks/schedule';
import { asUser } from '../../team/as-user';

export type SubscriptionRow = typeof pushSubscriptions.$inferSelect;

/** The tenant's subscriptions, or one person's, less those of devices that are no longer signed in. */
export async function liveSubscriptions(tx: Tx, userId?: string): Promise<SubscriptionRow[]> {
  const rows = await tx
    .select()
    .from(pushSubscriptions)
    .where(userId ? eq(pushSubscriptions.user_id, userId) : undefined);
  const live = new Set<string>();
  for (const user of new Set(rows.map(({ user_id }) => user_id))) {
    const open = await asUser(tx, user, () =>
      tx.select({ id: sessions.id }).from(sessions).where(gt(sessions.expires_at, new Date())),
    );
    for (const { id } of open) live.add(id);
  }
  return rows.filter(({ session_id }) => live.has(session_id));
}

export async function pushState(actor: Actor): Promise<PushState> {
  const { personId, sessionId } = requirePerson(actor);
  const own = await withTenant(actor.tenantId, (tx) => liveSubscriptions(tx, personId));
  const subscribed = own.some(({ session_id }) => session_id === sessionId);
  return { public_key: vapidKeys().publicKey, subscribed, devices: own.length };
}

/** Subscribes this browser in each of the person's tenants: a hold must find them whichever one is open. */
export async function subscribe(actor: Actor, subscription: Subscription): Promise<PushState> {
  const { personId, sessionId, tenants } = requirePerson(actor);
  checkPushKeys(subscription);
  await resolvePublic(subscription.endpoint);
  for (const { id: tenant_id } of tenants) {
    const endpoint_hash = keyedHash('push', `${tenant_id} ${subscription.endpoint}`);
    await write(tenant_id, async (w) => {
      const replaced = or(
        eq(pushSubscriptions.session_id, sessionId),
        eq(pushSubscriptions.endpoint_hash, endpoint_hash),
      );
      await w.tx.delete(pushSubscriptions).where(replaced);
      await w.tx.insert(pushSubscriptions).values({
        tenant_id,
        session_id: sessionId,
        user_id: personId,
        endpoint_hash,
        subscription: encrypt(JSON.stringify(subscription), sessionId),
      });
      await requestSweep(w);
    });
  }
  return pushState(actor);
}

export async function unsubscribe(actor: Actor): Promise<PushState> {
  const { sessionId, tenants } = requirePerson(actor);
  for (const { id } of tenants) {
    await write(id, async ({ tx }) => {
      await tx.delete(pushSubscriptions).where(eq(pushSubscriptions.session_id, sessionId));
    });
  }
  return pushState(actor);
}

/** Not the device's newer subscription, if it has made one since this row was read. */
export const isSameRow = ({ session_id, endpoint_hash }: SubscriptionRow) =>
  and(eq(pushSubscriptions.session_id, session_id), eq(pushSubscriptions.endpoint_hash, endpoint_hash));

const asked = new WeakSet<Write>();

export async function scheduleSweep(write: Write): Promise<void> {
  if (asked.has(write)) return;
  asked.add(write);
  await schedule(write, { name: 'push.sweep', key: '' });
}

export async function requestSweep(write: Write): Promise<void> {
  if (!asked.has(write) && (await write.tx.$count(pushSubscriptions)) > 0) await scheduleSweep(write);
}
