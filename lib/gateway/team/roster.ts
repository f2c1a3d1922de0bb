import { asc, eq } from 'drizzle-orm';
import { ROLE_SCOPES } from '@/lib/auth/actor';
import { agents, memberships, users } from '@/lib/db/schema/access';
import type { Tx } from '@/lib/db/transaction';
import type { Routing } from '@/lib/wire/request';

export const readRoster = (tx: Tx) =>
  tx
    .select({
      id: users.id,
      name: users.name,
      email: users.email,
      role: memberships.role,
      joined_at: memberships.created_at,
    })
    .from(memberships)
    .innerJoin(users, eq(users.id, memberships.user_id))
    .orderBy(asc(memberships.created_at), asc(users.id));

export type Colleague = Awaited<ReturnType<typeof readRoster>>[number];

export const canApprove = ({ role }: Pick<Colleague, 'role'>) => ROLE_SCOPES[role].includes('approve');

export async function ownerOf(tx: Tx, agentId: string): Promise<string | null> {
  const [agent] = await tx.select({ owner_id: agents.owner_id }).from(agents).where(eq(agents.id, agentId));
  return agent?.owner_id ?? null;
}

/** Whom the route names at this time. Undefined is anyone. */
export function decidersAt({ deciders, escalate }: Routing, now: Date): string[] | undefined {
  return deciders && escalate && new Date(escalate.at) <= now ? [...deciders, ...escalate.to] : deciders;
}

export function isAmong(deciders: string[], person: Colleague, ownerId: string | null, roster: Colleague[]) {
  // Admins stand in for an owner who has left or may not approve, or nobody could even deny.
  const isOwner = () =>
    roster.some((member) => member.id === ownerId && canApprove(member))
      ? person.id === ownerId
      : person.role === 'admin';
  return deciders.some((name) => {
    if (name === 'owner') return isOwner();
    if (name === 'role:operator') return canApprove(person);
    return name === person.email || name === `role:${person.role}`;
  });
}
