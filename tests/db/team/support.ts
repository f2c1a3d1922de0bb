import { randomUUID } from 'node:crypto';
import { onTestFinished, vi } from 'vitest';
import { openSession, sessionCookie } from '@/lib/auth/sessions';
import { addMember, createUser } from '@/lib/gateway/access/members';
import { write } from '@/lib/ledger/writer';
import { bash, caller, RISKY, runDueWork } from '../../support/app';

export const newEmail = () => `${randomUUID()}@example.test`;

/** A signed-in member. They have no password, whose hashing is slow on purpose. */
export async function member(tenant, role, name = role) {
  const email = newEmail();
  const id = await write(tenant.id, async (w) => {
    const userId = await createUser(w, { email, name, passwordHash: null });
    await addMember(w, 'system', userId, role);
    return userId;
  });
  const token = await openSession({ userId: id, method: 'credentials', userAgent: 'test' });
  const [cookie] = (await sessionCookie(token, tenant.url)).split(';');
  const person = caller(tenant.url, { cookie });
  const key = async (scopes, keyName = randomUUID()) =>
    caller(tenant.url, (await person.post('/v1/keys', { name: keyName, scopes })).token);
  return { ...person, id, email, key, session: cookie.split('=')[1] };
}

export const vote = (who, { id, digest }, verdict = 'approve', rest = {}) =>
  who.send('POST', `/v1/requests/${id}/decision`, { verdict, digest, ...rest });

/** Held by the default policy, and never the same attempt twice. */
export const risky = () => bash(RISKY, { session_id: randomUUID() });

/** Starts a loopback receiver for one test, and has the server's owner allow it. */
export async function allowed(start) {
  vi.stubEnv('DOORWARD_ALLOW_PRIVATE', '127.0.0.1');
  const receiver = await start();
  onTestFinished(receiver.close);
  return receiver;
}

/** Due work leads to more: an escalation to a sweep, and that to its pushes. */
export async function settle() {
  for (let round = 0; round < 3; round++) await runDueWork();
}
