import { eq } from 'drizzle-orm';
import { ensureAgent } from '@/lib/auth/ensure-agent';
import { conflict, forbidden, type Problem } from '@/lib/core/errors';
import { type Mode, strictestMode } from '@/lib/core/vocabulary';
import { agents } from '@/lib/db/schema/access';
import type { Write } from '@/lib/ledger/writer';
import { applyMinimumModes } from './modes';

export interface Enroller {
  id: string;
  personId: string | null;
  isAdmin: boolean;
}

/** Why they may not make a key for the agent of this name, if they may not. */
export async function refusalToEnrol(write: Write, by: Enroller, name: string): Promise<Problem | undefined> {
  const [agent] = await write.tx.select().from(agents).where(eq(agents.name, name));
  if (agent && agent.owner_id !== by.personId && !by.isAdmin)
    return forbidden(`The agent "${name}" is someone else's. Choose another name.`, 'not_own_agent');
  if (agent?.retired_at)
    return conflict('agent_retired', `The agent "${name}" is retired. Restore it, or choose another name.`);
  return undefined;
}

/** The id of the agent that a new key is for, made if there is none. A further key never loosens it. */
export async function enrol(
  write: Write,
  by: Enroller,
  name: string,
  mode?: Mode,
): Promise<string | Problem> {
  const refusal = await refusalToEnrol(write, by, name);
  if (refusal) return refusal;
  const { id } = await ensureAgent(write, by.id, { name, ownerId: by.personId, mode });
  const [agent] = await write.tx.select().from(agents).where(eq(agents.id, id));
  if (agent && mode) {
    const chosen_mode = strictestMode([agent.chosen_mode ?? agent.mode, mode]);
    const admin_mode = by.isAdmin ? strictestMode([agent.admin_mode ?? undefined, mode]) : agent.admin_mode;
    await write.tx.update(agents).set({ chosen_mode, admin_mode }).where(eq(agents.id, id));
    await applyMinimumModes(write, by.id, id);
  }
  write.announce({ topic: 'agent', id });
  return id;
}
