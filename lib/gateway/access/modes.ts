import { eq } from 'drizzle-orm';
import { type Mode, strictestMode } from '@/lib/core/vocabulary';
import { agents } from '@/lib/db/schema/access';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import { minimumFor } from '@/lib/policy/sections/minimum-mode';
import { policyAt } from '../policy/stored-policy';
import { type Colleague, readRoster } from '../team/roster';

// An agent's `mode` column is the mode in force, with the policy's minimum worked in, so that nothing which reads
// it can forget the minimum. `chosen_mode` keeps what it returns to.

export type AgentRow = typeof agents.$inferSelect;

export const minimumOf = (policy: Policy, { owner_id }: AgentRow, roster: Colleague[]): Mode =>
  minimumFor(policy.minimum_mode, roster.find(({ id }) => id === owner_id)?.groups ?? []);

export const modeUnder = (policy: Policy, agent: AgentRow, roster: Colleague[]): Mode =>
  strictestMode([agent.chosen_mode ?? agent.mode, minimumOf(policy, agent, roster)]);

/** Follows any change to the policy, to a person's groups, or to an agent's owner or chosen mode. */
export async function applyMinimumModes(write: Write, actorId: string, only?: string): Promise<void> {
  const policy = await policyAt(write.tenantId, write.tenant.policy_version, write.tx);
  const roster = await readRoster(write.tx);
  const rows = await write.tx
    .select()
    .from(agents)
    .where(only ? eq(agents.id, only) : undefined);
  for (const agent of rows) {
    const { id, paused } = agent;
    const mode = modeUnder(policy, agent, roster);
    if (mode === agent.mode) continue;
    await write.tx
      .update(agents)
      .set({ mode, chosen_mode: agent.chosen_mode ?? agent.mode })
      .where(eq(agents.id, id));
    write.append({ event: 'agent.changed', actorId, payload: { id, mode, paused } });
    write.announce({ topic: 'agent', id });
  }
}
