import { createHmac } from 'node:crypto';
import { eq, lt } from 'drizzle-orm';
import { type Actor, hasScope, requirePerson } from '@/lib/auth/actor';
import { badInput, conflict, isProblem, Problem } from '@/lib/core/errors';
import { secondsAfter } from '@/lib/core/time';
import { connections } from '@/lib/db/schema/access';
import { callDefiner } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { deriveKey, keyedHash, randomToken } from '@/lib/runtime/secrets';
import type { Collected, ConnectionBody, NewConnection } from '@/lib/wire/access';
import { enrol, refusalToEnrol } from '../access/enrol';
import { issueKey } from '../access/issue-key';
import { readRoster } from './roster';

// A device flow, after RFC 8628. The short code is derived from the machine's secret, so nothing is stored until
// a person who is signed in confirms it, and the key is made only when the machine collects it.

const LIFETIME_SECONDS = 600;
/** No vowels, so that no word appears. */
const LETTERS = 'BCDFGHJKLMNPQRSTVWXZ';
const CODE = new RegExp(`^[${LETTERS}]{12}$`);

function userCodeOf(deviceCode: string): string {
  const bytes = createHmac('sha256', deriveKey('connection-codes')).update(deviceCode).digest();
  return Array.from(bytes.subarray(0, 12), (byte) => LETTERS[byte % LETTERS.length]).join('');
}

const hashOf = (userCode: string) => keyedHash('connections', userCode);

export function startConnection(): NewConnection {
  const device_code = randomToken();
  const user_code = userCodeOf(device_code).replace(/(.{4})(?=.)/g, '$1-');
  return { device_code, user_code, expires_in: LIFETIME_SECONDS, interval: 1 };
}

export async function confirmConnection(
  actor: Actor,
  { user_code, name, mode }: ConnectionBody,
): Promise<void> {
  const { personId } = requirePerson(actor);
  const code = user_code.toUpperCase().replace(/[\s-]/g, '');
  if (!CODE.test(code)) throw badInput('user_code: expected the 12 letters that "doorward connect" shows');
  const code_hash = hashOf(code);
  await write(actor.tenantId, async (w) => {
    const refusal = await refusalToEnrol(w, { ...actor, isAdmin: hasScope(actor, 'admin') }, name);
    if (refusal) return refusal;
    await w.tx.delete(connections).where(lt(connections.expires_at, secondsAfter(w.now, -86_400)));
    const expires_at = secondsAfter(w.now, LIFETIME_SECONDS);
    const added = await w.tx
      .insert(connections)
      .values({ code_hash, tenant_id: w.tenantId, user_id: personId, agent_name: name, mode, expires_at })
      .onConflictDoNothing()
      .returning();
    if (added.length === 0)
      return conflict('code_used', 'This code has been used. Run "doorward connect" again.');
    return w.append({ event: 'connection.confirmed', actorId: actor.id, payload: { name } });
  });
}

export async function collectKey(deviceCode: string): Promise<Collected> {
  const code_hash = hashOf(userCodeOf(deviceCode));
  const tenantId = await callDefiner<string | null>('find_connection', code_hash);
  if (!tenantId) return { key: null };
  return write(tenantId, async (w) => {
    const which = eq(connections.code_hash, code_hash);
    const [consent] = await w.tx.select().from(connections).where(which);
    const person = (await readRoster(w.tx)).find(({ id }) => id === consent?.user_id);
    if (!consent || !person || consent.used_at || consent.expires_at <= w.now)
      return new Problem(
        410,
        'code_ended',
        'This code has been used or has expired. Run "doorward connect" again.',
      );
    const maker = { id: `user:${person.id}`, personId: person.id, isAdmin: person.role === 'admin' };
    const name = consent.agent_name;
    const agentId = await enrol(w, maker, name, consent.mode ?? undefined);
    if (isProblem(agentId)) return agentId;
    await w.tx.update(connections).set({ used_at: w.now }).where(which);
    const { token } = await issueKey(w, { name, scopes: ['request'], maker, agentId });
    return { key: { token, email: person.email, tenant_name: w.tenant.name } };
  });
}
