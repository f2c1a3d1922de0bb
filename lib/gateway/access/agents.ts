import { and, asc, desc, eq, gt, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import { type Actor, isMember, requireScope } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { agents, installs, keys } from '@/lib/db/schema/access';
import { requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { Agent } from '@/lib/wire/access';
import { toInstall } from '../coverage/state';
import { policyAt } from '../policy/stored-policy';
import { wasHeld } from '../requests/history';
import { readRoster } from '../team/roster';
import { minimumOf } from './modes';

const WEEK_MS = 7 * 86_400_000;

const lastSeen =
  sql`(select created_at from requests where agent_id = agents.id and origin in ('live', 'offline')
  order by seq desc limit 1)`.mapWith(requests.created_at);

const ownedBy = (actor: Actor) => (isMember(actor) ? eq(agents.owner_id, actor.personId) : undefined);

async function selectAgents(tx: Tx, actor: Actor, only?: string): Promise<Agent[]> {
  const countIf = (condition: SQL) => sql<number>`count(*) filter (where ${condition})::int`;
  const weeks = await tx
    .select({
      id: requests.agent_id,
      requests: countIf(sql`true`),
      stopped: countIf(sql`${wasHeld} or (decision <> 'ALLOW' and enforced)`),
      would_stop: countIf(sql`decision <> 'ALLOW' and not enforced`),
      spared: countIf(sql`verdict like '%"spared":[{%'`),
      undone: countIf(sql`undone_at is not null`),
    })
    .from(requests)
    .where(
      and(
        only ? eq(requests.agent_id, only) : undefined,
        inArray(requests.origin, ['live', 'offline']),
        gt(requests.created_at, new Date(Date.now() - WEEK_MS)),
      ),
    )
    .groupBy(requests.agent_id);
  const weekOf = new Map(weeks.map(({ id, ...week }) => [id, week]));
  const rows = await tx
    .select({ agent: agents, lastSeen })
    .from(agents)
    .where(and(ownedBy(actor), only ? eq(agents.id, only) : undefined))
    .orderBy(asc(agents.name));
  const policy = await policyAt(actor.tenantId, actor.policyVersion, tx);
  const roster = await readRoster(tx);
  const keyed = await tx.selectDistinct({ id: keys.agent_id }).from(keys).where(isNull(keys.revoked_at));
  const hooks = await tx.select().from(installs).orderBy(desc(installs.seen_at));
  return rows.map(({ agent, lastSeen }) => {
    const { id, name, mode, admin_mode, paused } = agent;
    const owner = roster.find((person) => person.id === agent.owner_id);
    const has_key = keyed.some((key) => key.id === id);
    return {
      id,
      name,
      mode,
      minimum_mode: minimumOf(policy, agent, roster),
      admin_mode,
      paused,
      retired: agent.retired_at !== null,
      has_key,
      installs: hooks.filter(({ agent_id }) => agent_id === id).map((row) => toInstall(row, has_key, policy)),
      owner: owner ? { id: owner.id, name: owner.name, email: owner.email } : null,
      created_at: agent.created_at.toISOString(),
      last_seen_at: (lastSeen as Date | null)?.toISOString() ?? null,
      week: weekOf.get(id) ?? { requests: 0, stopped: 0, would_stop: 0, spared: 0, undone: 0 },
    };
  });
}

export function listAgents(actor: Actor): Promise<Agent[]> {
  requireScope(actor, 'read', 'member');
  return withTenant(actor.tenantId, (tx) => selectAgents(tx, actor));
}

/** For a caller whose scope has been checked. */
export async function agentById(actor: Actor, id: string): Promise<Agent> {
  const [agent] = isUuid(id) ? await withTenant(actor.tenantId, (tx) => selectAgents(tx, actor, id)) : [];
  if (!agent) throw notFound('agent');
  return agent;
}

export function getAgent(actor: Actor, id: string): Promise<Agent> {
  requireScope(actor, 'read', 'member');
  return agentById(actor, id);
}

/** The ids of a member's own agents. Undefined for anyone else. */
export async function agentsKeptTo(actor: Actor): Promise<Set<string> | undefined> {
  if (!isMember(actor)) return undefined;
  const own = await withTenant(actor.tenantId, (tx) =>
    tx.select({ id: agents.id }).from(agents).where(ownedBy(actor)),
  );
  return new Set(own.map(({ id }) => id));
}
