import { desc, eq, gt, type SQL } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { secondsAfter } from '@/lib/core/time';
import { agents } from '@/lib/db/schema/access';
import { type GrantRow, grants } from '@/lib/db/schema/policy';
import { requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { Grant } from '@/lib/wire/grants';
import { excerptOf } from '../policy/backtest';
import { isActive } from './use';

const MOST_LISTED = 1000;

function statusOf({ revoked_at, uses, used, expires_at }: GrantRow): Grant['status'] {
  if (revoked_at) return 'revoked';
  if (uses !== null && used >= uses) return 'used_up';
  return expires_at > new Date() ? 'active' : 'expired';
}

export async function readGrants(tx: Tx, where: SQL | undefined): Promise<Grant[]> {
  const rows = await tx
    .select({ grant: grants, name: agents.name, proposal: requests.proposal })
    .from(grants)
    .innerJoin(agents, eq(agents.id, grants.agent_id))
    .leftJoin(requests, eq(requests.id, grants.request_id))
    .where(where)
    .orderBy(desc(grants.created_at))
    .limit(MOST_LISTED);
  return rows.map(({ grant, name, proposal }) => {
    const { id, request_id, tool, command, condition, made_by, uses, used, last_request_id } = grant;
    const named = [command ?? tool, condition].filter(Boolean).join(' if ');
    return {
      ...{ id, request_id, tool, command, if: condition, made_by, uses, used, last_request_id },
      status: statusOf(grant),
      agent: { id: grant.agent_id, name },
      text: proposal ? excerptOf(proposal) : named || 'An action that was erased',
      created_at: grant.created_at.toISOString(),
      expires_at: grant.expires_at.toISOString(),
    };
  });
}

/** The active grants; or with `recent`, also those that ended within a week. */
export async function listGrants(actor: Actor, show: 'active' | 'recent'): Promise<Grant[]> {
  requireScope(actor, 'read', 'approve');
  const now = new Date();
  const where = show === 'active' ? isActive(now) : gt(grants.expires_at, secondsAfter(now, -7 * 86_400));
  return withTenant(actor.tenantId, (tx) => readGrants(tx, where));
}
