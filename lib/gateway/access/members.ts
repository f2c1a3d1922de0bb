import { randomUUID } from 'node:crypto';
import { and, arrayContains, eq, sql } from 'drizzle-orm';
import type { Role } from '@/lib/core/vocabulary';
import { memberships, sessions, users } from '@/lib/db/schema/access';
import { includeUser } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import { asUser } from '../team/as-user';

interface NewUser {
  email: string;
  name?: string;
  passwordHash: string | null;
  instanceAdmin?: boolean;
}

export async function createUser(
  write: Write,
  { email, name, passwordHash, instanceAdmin = false }: NewUser,
) {
  const id = randomUUID();
  await includeUser(write.tx, id);
  await write.tx.insert(users).values({
    id,
    email,
    name: name ?? email.slice(0, email.lastIndexOf('@')),
    password_hash: passwordHash,
    instance_admin: instanceAdmin,
  });
  await includeUser(write.tx, '');
  return id;
}

/** The person's browsers stay signed in to their other tenants, but never get into this one again. */
export async function markRemoved({ tx, tenantId }: Write, userId: string): Promise<void> {
  const removed_from = sql`array_append(removed_from, ${tenantId}::uuid)`;
  await asUser(tx, userId, () =>
    tx.update(sessions).set({ removed_from }).where(eq(sessions.user_id, userId)),
  );
}

export async function addMember(write: Write, actorId: string, userId: string, role: Role): Promise<void> {
  const fromBefore = and(
    eq(sessions.user_id, userId),
    arrayContains(sessions.removed_from, [write.tenantId]),
  );
  await asUser(write.tx, userId, () => write.tx.delete(sessions).where(fromBefore));
  // A founder sees the whole queue. Those who join start with what is theirs to decide, if their role decides.
  const mine_only = role !== 'viewer' && role !== 'reviewer' && (await write.tx.$count(memberships)) > 0;
  await write.tx.insert(memberships).values({ tenant_id: write.tenantId, user_id: userId, role, mine_only });
  write.append({ event: 'member.added', actorId, payload: { user_id: userId, role } });
}
