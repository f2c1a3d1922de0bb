import { eq } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { forbidden } from '@/lib/core/errors';
import { secondsAfter } from '@/lib/core/time';
import { tenants } from '@/lib/db/schema/tenants';
import { callDefiner, withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import type { KeySpec } from './issue-key';
import { foundTenant } from './tenants';

const FIFTEEN_DAYS = 15 * 86_400;

/** Its clock stands in the past until `setDemoClock` lets it go. */
export const foundDemo = (maker: KeySpec['maker']) =>
  foundTenant(maker, 'Demo', secondsAfter(new Date(), -FIFTEEN_DAYS));

export const removeDemos = async () => ({ removed: await callDefiner<number>('remove_demos') });

export const isDemo = async ({ tenantId }: Actor): Promise<boolean> =>
  (await withTenant(tenantId, (tx) => tx.$count(tenants, eq(tenants.demo, true)))) > 0;

export function setDemoClock(actor: Actor, now: Date | null): Promise<void> {
  requireScope(actor, 'admin');
  return write(actor.tenantId, async ({ tx, tenant }) => {
    if (!tenant.demo) return forbidden("Only a demo's clock can be set.", 'not_a_demo');
    await tx.update(tenants).set({ demo_clock: now }).where(eq(tenants.id, tenant.id));
    return undefined;
  });
}
