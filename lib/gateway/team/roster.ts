import { asc, eq } from 'drizzle-orm';
import { ROLE_SCOPES } from '@/lib/auth/actor';
import { agents, memberships, users } from '@/lib/db/schema/access';
import { prepared, type Tx } from '@/lib/db/transaction';

export const readRoster = (tx: Tx) =>
  prepared(
    tx
      .select({
        id: users.id,
        name: users.name,
        email: users.email,
        role: memberships.role,
        groups: memberships.groups,
        joined_at: memberships.created_at,
      })
      .from(memberships)
      .innerJoin(users, eq(users.id, memberships.user_id))
      .orderBy(asc(memberships.created_at), asc(users.id)),
  );

export type Colleague = Awaited<ReturnType<typeof readRoster>>[number];

/** Whether they may approve for any agent. A member may for their own alone. */
export const canApprove = ({ role }: Pick<Colleague, 'role'>) => ROLE_SCOPES[role].includes('approve');

export async function ownerOf(tx: Tx, agentId: string): Promise<string | null> {
  const [agent] = await prepared(
    tx.select({ owner_id: agents.owner_id }).from(agents).where(eq(agents.id, agentId)),
  );
  return agent?.owner_id ?? null;
}
