import { and, gte, inArray, type SQL, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import type { Status } from '@/lib/core/vocabulary';
import { canExpire, requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import type { CheckIn } from '@/lib/wire/check-in';

const countIf = (condition: SQL) => sql<number>`count(*) filter (where ${condition})::int`;
const countOf = (...statuses: Status[]) => countIf(inArray(requests.status, statuses));

const isUnused = sql`((status = 'approved' and ${canExpire})
  or (status = 'allowed' and kind in ('run', 'app_action') and outcome is null))`;

/** What became of everything that each agent has proposed since a time. Imports and drills are not its doing. */
export async function checkIn(actor: Actor, since: Date): Promise<CheckIn> {
  requireScope(actor, 'read');
  const now = new Date().toISOString();
  const agents = await withTenant(actor.tenantId, (tx) =>
    tx
      .select({
        agent_id: requests.agent_id,
        went_ahead: countIf(sql`status in ('allowed', 'approved', 'redeemed') and not ${isUnused}`),
        not_run_yet: countIf(isUnused),
        would_stop: countIf(sql`status = 'allowed' and decision <> 'ALLOW' and not enforced`),
        held: countOf('held'),
        blocked: countOf('blocked'),
        denied: countOf('denied'),
        returned: countOf('returned'),
        lapsed: countOf('expired', 'withdrawn'),
      })
      .from(requests)
      .where(and(gte(requests.created_at, since), inArray(requests.origin, ['live', 'offline'])))
      .groupBy(requests.agent_id),
  );
  return { now, agents };
}
