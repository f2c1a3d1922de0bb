import { sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { requests } from '@/lib/db/schema/requests';
import { rowsOf, withTenant } from '@/lib/db/transaction';
import { rulesInForce } from '@/lib/policy/overview';
import type { RuleView } from '@/lib/wire/policy';
import { objectingRules, wasStopped } from '../requests/history';
import { isReal, wasApproved } from './scan';
import { policyAt } from './stored-policy';

const RECENT_MS = 30 * 86_400_000;
const MOST_COUNTED = 20_000;

export const recently = () => new Date(Date.now() - RECENT_MS);

/** Every rule of the live policy, the tenant's first, with what it stopped lately and what people made of that. */
export async function listRules(actor: Actor): Promise<RuleView[]> {
  requireScope(actor, 'read');
  const policy = await policyAt(actor.tenantId, actor.policyVersion);
  const counted = await withTenant(actor.tenantId, (tx) =>
    rowsOf<{ id: string } & RuleView['hits']>(
      tx,
      sql`select id, count(*)::int as stopped, (count(*) filter (where approved))::int as approved,
            (count(*) filter (where status = 'denied'))::int as denied
          from (select ${objectingRules} as rule_ids, status, ${wasApproved} as approved from ${requests}
                where ${wasStopped} and ${isReal} and created_at > ${recently().toISOString()}
                order by seq desc limit ${MOST_COUNTED}) as stops, unnest(rule_ids) as id
          group by id`,
    ),
  );
  const hits = new Map(counted.map(({ id, ...numbers }) => [id, numbers]));
  return rulesInForce(policy).map((rule) => ({
    ...rule,
    hits: hits.get(rule.id) ?? { stopped: 0, approved: 0, denied: 0 },
  }));
}
