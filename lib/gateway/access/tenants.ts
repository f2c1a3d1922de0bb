import { randomUUID } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { type Actor, requirePerson } from '@/lib/auth/actor';
import { forbidden, notFound } from '@/lib/core/errors';
import { sessions } from '@/lib/db/schema/access';
import { policyVersions, tenants } from '@/lib/db/schema/tenants';
import { withTenant, withUser } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { issueKey, type KeySpec } from './issue-key';
import { addMember } from './members';

const FIRST_POLICY = { preset: 'balanced', rules: [] };

/** Makes the tenant's row and first policy, if they are not there. Its first write opens its ledger. */
export async function ensureTenant(id: string, name: string, demoSince?: Date): Promise<void> {
  await withTenant(id, async (tx) => {
    await tx
      .insert(tenants)
      .values({ id, name, demo: demoSince !== undefined, demo_clock: demoSince })
      .onConflictDoNothing();
    await tx
      .insert(policyVersions)
      .values({
        tenant_id: id,
        version: 1,
        document: FIRST_POLICY,
        author: 'Doorward',
        created_at: demoSince ?? new Date(),
      })
      .onConflictDoNothing();
  });
}

/** Makes a tenant with an admin key. The maker's person, if there is one, becomes its admin. */
export async function foundTenant(actor: KeySpec['maker'], name: string, demoSince?: Date) {
  const id = randomUUID();
  await ensureTenant(id, name, demoSince);
  const { token } = await write(id, async (w) => {
    w.append({
      event: 'tenant.created',
      actorId: actor.id,
      payload: { name, ...(demoSince && { demo: true }) },
    });
    if (actor.personId) await addMember(w, actor.id, actor.personId, 'admin');
    return issueKey(w, { name: 'admin', scopes: ['admin'], maker: actor });
  });
  return { id, name, admin_token: token };
}

export function requireInstanceAdmin(actor: Actor): void {
  if (!actor.instanceAdmin)
    throw forbidden('Only an instance admin can make a tenant, or remove a demo.', 'missing_scope');
}

export function createTenant(actor: Actor, name: string) {
  requireInstanceAdmin(actor);
  return foundTenant(actor, name);
}

export async function switchTenant(actor: Actor, tenantId: string): Promise<void> {
  const person = requirePerson(actor);
  if (!person.tenants.some(({ id }) => id === tenantId)) throw notFound('tenant');
  await withUser(person.personId, (tx) =>
    tx.update(sessions).set({ active_tenant: tenantId }).where(eq(sessions.id, person.sessionId)),
  );
}
