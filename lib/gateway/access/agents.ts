import { and, asc, eq, gt, inArray, type SQL, sql } from 'drizzle-orm';
import { type Actor, type AgentIdentity, hasScope, requireScope } from '@/lib/auth/actor';
import { forbidden, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { agents, users } from '@/lib/db/schema/access';
import { requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import type { Agent } from '@/lib/wire/access';
import { wasHeld } from '../requests/history';
import { resumeHolds } from './pause';

const WEEK_MS = 7 * 86_400_000;

type AgentChange = Partial<Pick<AgentIdentity, 'mode' | 'paused'>>;

const lastSeen =
  sql`(select created_at from requests where agent_id = agents.id and origin in ('live', 'offline')
  order by seq desc limit 1)`.mapWith(requests.created_at);

async function selectAgents(tx: Tx, only?: string): Promise<Agent[]> {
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
    .select({ agent: agents, owner: { id: users.id, name: users.name, email: users.email }, lastSeen })
    .from(agents)
    .leftJoin(users, eq(users.id, agents.owner_id))
    .where(only ? eq(agents.id, only) : undefined)
    .orderBy(asc(agents.name));
  return rows.map(({ agent: { id, name, mode, paused, created_at }, owner, lastSeen }) => ({
    id,
    name,
    mode,
    paused,
    owner,
    created_at: created_at.toISOString(),
    last_seen_at: (lastSeen as Date | null)?.toISOString() ?? null,
    week: weekOf.get(id) ?? { requests: 0, stopped: 0, would_stop: 0, spared: 0, undone: 0 },
  }));
}

export function listAgents(actor: Actor): Promise<Agent[]> {
  requireScope(actor, 'read');
  return withTenant(actor.tenantId, (tx) => selectAgents(tx));
}

async function agentById(tenantId: string, id: string): Promise<Agent> {
  const [agent] = isUuid(id) ? await withTenant(tenantId, (tx) => selectAgents(tx, id)) : [];
  if (!agent) throw notFound('agent');
  return agent;
}

export function getAgent(actor: Actor, id: string): Promise<Agent> {
  requireScope(actor, 'read');
  return agentById(actor.tenantId, id);
}

export async function changeAgent(write: Write, actorId: string, agent: AgentIdentity, change: AgentChange) {
  const { mode = agent.mode, paused = agent.paused } = change;
  if (mode === agent.mode && paused === agent.paused) return;
  await write.tx.update(agents).set({ mode, paused }).where(eq(agents.id, agent.id));
  write.append({ event: 'agent.changed', actorId, payload: { id: agent.id, mode, paused } });
  write.announce({ topic: 'agent', id: agent.id });
  if (agent.paused && !paused) await resumeHolds(write, actorId);
}

/** Admins set any agent's mode, operators pause any, and a member does both for their own. */
export async function updateAgent(actor: Actor, id: string, change: AgentChange): Promise<Agent> {
  if (actor.type !== 'person') requireScope(actor, 'admin', 'approve');
  if (!isUuid(id)) throw notFound('agent');
  await write(actor.tenantId, async (w) => {
    const [agent] = await w.tx.select().from(agents).where(eq(agents.id, id));
    if (!agent) return notFound('agent');
    const isManager =
      hasScope(actor, 'admin') || (actor.type === 'person' && agent.owner_id === actor.personId);
    if (change.mode && !isManager) return forbidden("Only an admin or the agent's owner can set its mode.");
    const mayPause = hasScope(actor, 'approve') || hasScope(actor, 'admin') || (isManager && change.paused);
    if (change.paused !== undefined && !mayPause)
      return forbidden('Only an operator can pause or resume this agent.');
    return changeAgent(w, actor.id, agent, change);
  });
  return agentById(actor.tenantId, id);
}
