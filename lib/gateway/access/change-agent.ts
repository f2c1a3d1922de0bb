import { and, eq, isNull } from 'drizzle-orm';
import { type Actor, hasScope, isMember, requireScope } from '@/lib/auth/actor';
import { badInput, forbidden, notFound, type Problem } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { type Mode, strictestMode } from '@/lib/core/vocabulary';
import { agents, keys } from '@/lib/db/schema/access';
import { type Write, write } from '@/lib/ledger/writer';
import type { Agent, AgentPatch } from '@/lib/wire/access';
import { requestSweep } from '../notifications/push/subscriptions';
import { policyAt } from '../policy/stored-policy';
import { type Colleague, readRoster } from '../team/roster';
import { agentById } from './agents';
import { revokeKeys } from './keys';
import { type AgentRow, applyMinimumModes, minimumOf } from './modes';
import { resumeHolds } from './pause';

const isBelow = (mode: Mode, floor: Mode) => strictestMode([mode, floor]) !== mode;

function refusalOf(actor: Actor, agent: AgentRow, change: AgentPatch, minimum: Mode): Problem | undefined {
  const { mode, paused, owner_id, retired } = change;
  const isAdmin = hasScope(actor, 'admin');
  const isManager = isAdmin || (actor.type === 'person' && agent.owner_id === actor.personId);
  if (isMember(actor) && !isManager) return notFound('agent');
  if ((mode || retired !== undefined) && !isManager)
    return forbidden("Only an admin or the agent's owner can set its mode or retire it.");
  // An owner who could give their agent away could then approve for it under `not_own`.
  if (owner_id && !isAdmin) return forbidden('Only an admin can hand an agent over.');
  if (mode && isBelow(mode, minimum))
    return forbidden(`The policy's minimum_mode keeps this agent in ${minimum} mode.`, 'below_minimum_mode');
  if (mode && !isAdmin && agent.admin_mode && isBelow(mode, agent.admin_mode))
    return forbidden(
      `An admin set ${agent.admin_mode} mode, so only an admin can lower it.`,
      'below_admin_mode',
    );
  if (paused !== undefined && !(hasScope(actor, 'approve') || isAdmin || (isManager && paused)))
    return forbidden('Only an operator can pause or resume this agent.');
  return undefined;
}

/** Its keys go along, so that they outlast the person who made them. */
async function handOver(write: Write, actorId: string, agent: AgentRow, heir: Colleague): Promise<void> {
  await write.tx.update(agents).set({ owner_id: heir.id }).where(eq(agents.id, agent.id));
  await write.tx
    .update(keys)
    .set({
      person_id: heir.id,
      voter_id: `user:${heir.id}`,
      ...(heir.role === 'member' && { scopes: ['request'] }),
    })
    .where(and(eq(keys.agent_id, agent.id), isNull(keys.revoked_at)));
  write.append({
    event: 'agent.handed_over',
    actorId,
    payload: { id: agent.id, owner_id: heir.id, was: agent.owner_id },
  });
  await requestSweep(write);
}

async function setRetired(write: Write, actorId: string, id: string, retired: boolean): Promise<void> {
  await write.tx
    .update(agents)
    .set({ retired_at: retired ? write.now : null })
    .where(eq(agents.id, id));
  write.append({ event: retired ? 'agent.retired' : 'agent.restored', actorId, payload: { id } });
  if (retired) await revokeKeys(write, actorId, eq(keys.agent_id, id));
}

/** Admins change any agent and operators pause any. An owner sets their own agent's mode, pauses it or retires it. */
export async function updateAgent(actor: Actor, id: string, change: AgentPatch): Promise<Agent> {
  if (actor.type !== 'person') requireScope(actor, 'admin', 'approve');
  if (!isUuid(id)) throw notFound('agent');
  await write(actor.tenantId, async (w) => {
    const [agent] = await w.tx.select().from(agents).where(eq(agents.id, id));
    if (!agent) return notFound('agent');
    const roster = await readRoster(w.tx);
    const policy = await policyAt(w.tenantId, w.tenant.policy_version, w.tx);
    const refusal = refusalOf(actor, agent, change, minimumOf(policy, agent, roster));
    if (refusal) return refusal;
    const heir = roster.find((person) => person.id === change.owner_id);
    if (change.owner_id && !heir) return badInput('owner_id: not a member of this tenant');

    const { mode = agent.mode, paused = agent.paused, retired } = change;
    const choice = change.mode && {
      chosen_mode: mode,
      ...(hasScope(actor, 'admin') && { admin_mode: mode }),
    };
    await w.tx
      .update(agents)
      .set({ mode, paused, ...choice })
      .where(eq(agents.id, id));
    if (mode !== agent.mode || paused !== agent.paused)
      w.append({ event: 'agent.changed', actorId: actor.id, payload: { id, mode, paused } });
    if (heir && heir.id !== agent.owner_id) {
      await handOver(w, actor.id, agent, heir);
      await applyMinimumModes(w, actor.id, id);
    }
    if (retired !== undefined && retired !== (agent.retired_at !== null))
      await setRetired(w, actor.id, id, retired);
    if (agent.paused && !paused) await resumeHolds(w, actor.id);
    return w.announce({ topic: 'agent', id });
  });
  return agentById(actor, id);
}
