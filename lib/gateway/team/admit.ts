import { eq } from 'drizzle-orm';
import { findUser } from '@/lib/auth/passwords';
import { groupMappings, type Identity } from '@/lib/auth/single-sign-on';
import { isProblem } from '@/lib/core/errors';
import { memberships } from '@/lib/db/schema/access';
import { instance } from '@/lib/db/schema/tenants';
import { withoutTenant } from '@/lib/db/transaction';
import { SYSTEM, type Write, write } from '@/lib/ledger/writer';
import { setting } from '@/lib/runtime/settings';
import { addMember, createUser } from '../access/members';
import { amendMember } from './members';

type Standing = typeof memberships.$inferSelect;

/** The provider governs the roles that it gave and the groups that it is mapped to. The rest is the admins'. */
async function followProvider(write: Write, standing: Standing, identity: Identity): Promise<void> {
  if (!identity.groups) return;
  const mappings = groupMappings();
  const byHand = standing.groups.filter((name) => !mappings.some(({ group }) => group === name));
  const groups = [...byHand, ...identity.groups];
  const hasLostRole = standing.from_provider && mappings.some(({ role }) => role);
  const role = identity.role ?? (hasLostRole ? 'member' : undefined);
  const amended = await amendMember(write, SYSTEM, standing.user_id, { role, groups });
  // The last admin keeps that role.
  if (isProblem(amended)) await amendMember(write, SYSTEM, standing.user_id, { groups });
  if (identity.role && !standing.from_provider)
    await write.tx
      .update(memberships)
      .set({ from_provider: true })
      .where(eq(memberships.user_id, standing.user_id));
}

/** The account that the provider's person signs in to, made if they are listed. Undefined refuses them. */
export async function admit(identity: Identity): Promise<string | undefined> {
  const { email, name, isListed } = identity;
  const user = await findUser(email);
  if (!user && !isListed) return undefined;
  const [installation] = await withoutTenant((tx) => tx.select().from(instance));
  const tenantId = setting('DOORWARD_OIDC_TENANT') ?? installation?.first_tenant_id;
  if (!tenantId) return undefined;
  return write(tenantId, async (w) => {
    // Or the first to sign in would take the place of the first admin.
    if ((await w.tx.$count(memberships)) === 0) return user?.id;
    const standingOf = async (id: string) =>
      (await w.tx.select().from(memberships).where(eq(memberships.user_id, id)))[0];
    const userId = user?.id ?? (await createUser(w, { email, name, passwordHash: null }));
    if (isListed && !(await standingOf(userId)))
      await addMember(w, SYSTEM, userId, identity.role ?? 'member');
    const standing = await standingOf(userId);
    if (!standing) return userId;
    await followProvider(w, standing, identity);
    const hasLeftGroups = standing.from_provider && !isListed && identity.groups;
    return hasLeftGroups && (await standingOf(userId))?.role !== 'admin' ? undefined : userId;
  });
}
