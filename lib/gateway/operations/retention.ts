import { and, asc, gte, isNull, lt, not } from 'drizzle-orm';
import { isStopping } from '@/lib/db/events';
import { canExpire, requests } from '@/lib/db/schema/requests';
import { tenants } from '@/lib/db/schema/tenants';
import { callDefiner, withTenant } from '@/lib/db/transaction';
import { SYSTEM, write } from '@/lib/ledger/writer';
import { policyAt } from '../policy/stored-policy';
import { eraseRequests } from '../requests/erase';
import { prune } from './prune';

const DAY_MS = 86_400_000;
/** Small, because live requests wait for the lock while a batch is erased. */
const BATCH = 50;

async function retainFor(tenantId: string, now: Date): Promise<void> {
  const [tenant] = await withTenant(tenantId, (tx) => tx.select().from(tenants));
  const days = tenant && (await policyAt(tenantId, tenant.policy_version)).retention_days;
  const retainedSince = days ? new Date(now.getTime() - days * DAY_MS) : undefined;
  await prune(tenantId, now, retainedSince);
  if (!retainedSince) return;
  const isDue = and(lt(requests.created_at, retainedSince), isNull(requests.erased_at), not(canExpire));

  for (let from = new Date(0); !isStopping(); ) {
    const since = gte(requests.created_at, from);
    const due = await withTenant(tenantId, (tx) =>
      tx
        .select({ id: requests.id, at: requests.created_at })
        .from(requests)
        .where(and(isDue, since))
        .orderBy(asc(requests.created_at))
        .limit(BATCH),
    );
    const last = due.at(-1);
    if (!last) return;
    await write(tenantId, (w) =>
      eraseRequests(
        w,
        SYSTEM,
        due.map(({ id }) => id),
        'retention',
      ),
    );
    from = last.at;
  }
}

/** Prunes bookkeeping, and erases the text of requests that are over, and older than their tenant's `retention_days`. */
export async function applyRetention(now = new Date()): Promise<void> {
  for (const tenantId of await callDefiner<string[]>('tenant_ids')) await retainFor(tenantId, now);
}
