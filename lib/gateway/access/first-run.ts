import { randomUUID } from 'node:crypto';
import { and, eq, ne } from 'drizzle-orm';
import type { z } from 'zod';
import { ensureAgent } from '@/lib/auth/ensure-agent';
import { hashToken } from '@/lib/auth/key-actor';
import { hashPassword } from '@/lib/auth/passwords';
import { conflict, forbidden } from '@/lib/core/errors';
import { keys, memberships, users } from '@/lib/db/schema/access';
import { instance, tenants } from '@/lib/db/schema/tenants';
import { callDefiner, type Tx, withoutTenant, withTenant } from '@/lib/db/transaction';
import { SYSTEM, type Write, write } from '@/lib/ledger/writer';
import { isSameSecret, keyedHash } from '@/lib/runtime/secrets';
import { setting } from '@/lib/runtime/settings';
import { emailSchema, type setupBody } from '@/lib/wire/access';
import { issueKey } from './issue-key';
import { revokeKeys } from './keys';
import { addMember, createUser } from './members';
import { ensureTenant } from './tenants';

export const secretFingerprint = (): string => keyedHash('fingerprint', '');

export async function firstTenantId(): Promise<string> {
  const [row] = await withoutTenant(async (tx) => {
    const [existing] = await tx.select().from(instance);
    if (existing) return [existing];
    const fresh = { id: 1, first_tenant_id: randomUUID(), secret_fingerprint: secretFingerprint() };
    await tx.insert(instance).values(fresh).onConflictDoNothing();
    return tx.select().from(instance);
  });
  if (row?.secret_fingerprint !== secretFingerprint()) {
    throw new Error(
      'This database was set up with another secret. Give every replica the same DOORWARD_SECRET: the one that ' +
        'the first start was given, or the content of the file "secret" in its data folder.',
    );
  }
  return row.first_tenant_id;
}

/** Works until the first person exists, and no longer. */
export const setupToken = (): string => keyedHash('setup', '').slice(0, 32);

export async function needsSetup(): Promise<boolean> {
  return (await withTenant(await firstTenantId(), (tx) => tx.$count(memberships))) === 0;
}

async function addFirstAdmin(write: Write, admin: { email: string; name?: string; passwordHash: string }) {
  if ((await write.tx.$count(memberships)) > 0) return false;
  const id = await createUser(write, { ...admin, instanceAdmin: true });
  await addMember(write, SYSTEM, id, 'admin');
  return true;
}

export async function completeSetup({
  token,
  email,
  password,
  name,
  tenant_name,
}: z.infer<typeof setupBody>) {
  const done = () => conflict('setup_done', 'This setup link has been used. Sign in instead.');
  if (!(await needsSetup())) throw done();
  if (!isSameSecret(token, setupToken())) {
    throw forbidden(
      'This setup link is not valid. Use the one that the server printed.',
      'invalid_setup_link',
    );
  }
  const passwordHash = await hashPassword(password);
  return write(await firstTenantId(), async (w) => {
    if (!(await addFirstAdmin(w, { email, name, passwordHash }))) return done();
    if (tenant_name) await w.tx.update(tenants).set({ name: tenant_name }).where(eq(tenants.id, w.tenantId));
    return { email };
  });
}

async function adminFromSettings() {
  const [email, password] = [setting('DOORWARD_ADMIN_EMAIL'), setting('DOORWARD_ADMIN_PASSWORD')];
  if (!email && !password) return undefined;
  if (!email || !password)
    throw new Error('Set both DOORWARD_ADMIN_EMAIL and DOORWARD_ADMIN_PASSWORD, or neither.');
  const address = emailSchema.safeParse(email);
  if (!address.success) throw new Error('DOORWARD_ADMIN_EMAIL must be an e-mail address.');
  return { email: address.data, passwordHash: await hashPassword(password) };
}

/** What the server's owner makes from outside the console stands in the first admin's name, if there is one yet. */
async function ownerAsMaker(tx: Tx) {
  const [admin] = await tx.select({ id: users.id }).from(users).where(eq(users.instance_admin, true));
  return { id: SYSTEM, personId: admin?.id ?? null };
}

export async function theOwner() {
  const maker = await withTenant(await firstTenantId(), ownerAsMaker);
  if (!maker.personId) throw new Error('Nobody could open the new tenant yet. Use the setup link first.');
  return maker;
}

/** A new value of the setting replaces the key that the old one made. A revoked key stays revoked. */
async function adoptKey(tenantId: string, name: 'DOORWARD_ADMIN_TOKEN' | 'LS_WEB_TOKEN'): Promise<void> {
  const token = setting(name);
  if (!token || (await callDefiner('find_key', hashToken(token)))) return;
  await write(tenantId, async (w) => {
    if ((await w.tx.$count(keys, eq(keys.token_hash, hashToken(token)))) > 0) return;
    const maker = await ownerAsMaker(w.tx);
    const spec = { name, maker, fromSetting: { name, token } };
    if (name === 'DOORWARD_ADMIN_TOKEN')
      await issueKey(w, { ...spec, scopes: ['admin'], instanceAdmin: true });
    else {
      const agent = await ensureAgent(w, SYSTEM, { name: 'ls-web', ownerId: maker.personId });
      await issueKey(w, { ...spec, scopes: ['request'], agentId: agent.id });
    }
    // Only now, so that the agent is never without a key.
    await revokeKeys(w, SYSTEM, and(eq(keys.setting, name), ne(keys.token_hash, hashToken(token))));
  });
}

/** Makes the first tenant and what the environment asks for. Safe on every start, and on replicas at once. */
export async function prepareInstance(): Promise<void> {
  if (setting('LS_WEB_TOKEN') && setting('LS_WEB_TOKEN') === setting('DOORWARD_ADMIN_TOKEN')) {
    throw new Error(
      'LS_WEB_TOKEN must differ from DOORWARD_ADMIN_TOKEN: an agent must not hold an admin key.',
    );
  }
  const tenantId = await firstTenantId();
  await ensureTenant(tenantId, 'Default');
  if (await needsSetup()) {
    const admin = await adminFromSettings();
    await write(tenantId, async (w) => admin && addFirstAdmin(w, admin));
  }
  await adoptKey(tenantId, 'DOORWARD_ADMIN_TOKEN');
  await adoptKey(tenantId, 'LS_WEB_TOKEN');
}
