import { eq, sql } from 'drizzle-orm';
import { agents } from '@/lib/db/schema/access';
import type { RequestRow } from '@/lib/db/schema/requests';
import { prepared } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';

/** Never true of the keyless local agent, which had no key to lose. */
export const hasLostItsKeys = sql<boolean>`coalesce(
  (select bool_and(revoked_at is not null) from keys where keys.agent_id = agents.id), false)`;

/** How a request's agent stands under the lock, whatever held when it asked. A drill's agent has no row. */
export async function standingOf(write: Write, { agent_id }: RequestRow) {
  const [agent] = await prepared(
    write.tx
      .select({ mode: agents.mode, paused: agents.paused, isRevoked: hasLostItsKeys })
      .from(agents)
      .where(eq(agents.id, agent_id)),
  );
  return {
    mode: agent?.mode,
    paused: write.tenant.paused || agent?.paused === true,
    isRevoked: agent?.isRevoked === true,
  };
}
