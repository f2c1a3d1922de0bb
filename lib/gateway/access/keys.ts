import { and, desc, eq, isNull, type SQL } from 'drizzle-orm';
import { type Actor, hasScope, requireScope } from '@/lib/auth/actor';
import { badInput, isProblem, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { keys, users } from '@/lib/db/schema/access';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import type { Key, KeyBody, NewKey } from '@/lib/wire/access';
import { voidVotes } from '../requests/void-votes';
import { withdrawOfRevoked } from '../requests/withdraw';
import { enrol } from './enrol';
import { issueKey } from './issue-key';

async function selectKeys(tx: Tx, where: SQL | undefined): Promise<Key[]> {
  const rows = await tx
    .select()
    .from(keys)
    .leftJoin(users, eq(users.id, keys.person_id))
    .where(where)
    .orderBy(desc(keys.created_at));
  return rows.map(({ keys: key, users: person }) => ({
    id: key.id,
    name: key.name,
    prefix: key.prefix,
    scopes: key.scopes,
    agent_id: key.agent_id,
    person: person && { id: person.id, name: person.name },
    created_at: key.created_at.toISOString(),
    last_used_at: key.last_used_at?.toISOString() ?? null,
    revoked_at: key.revoked_at?.toISOString() ?? null,
  }));
}

/** An admin manages every key; any other member, their own. */
function managedBy(actor: Actor): SQL | undefined {
  if (actor.type === 'person' && !hasScope(actor, 'admin')) return eq(keys.person_id, actor.personId);
  requireScope(actor, 'admin');
  return undefined;
}

export async function createKey(actor: Actor, { name, mode, ...body }: KeyBody): Promise<NewKey> {
  const scopes = [...new Set(body.scopes)];
  const isForAgent = scopes.includes('request');
  if (!isForAgent || actor.type !== 'person') requireScope(actor, 'admin');
  if (scopes.includes('read')) requireScope(actor, 'read');
  if (isForAgent && scopes.some((scope) => scope !== 'request' && scope !== 'read')) {
    throw badInput('scopes: request combines only with read, so that no agent can approve', 'invalid_scopes');
  }
  return write(actor.tenantId, async (w) => {
    const by = { ...actor, isAdmin: hasScope(actor, 'admin') };
    const agentId = isForAgent ? await enrol(w, by, name, mode) : undefined;
    if (isProblem(agentId)) return agentId;
    const { id, token } = await issueKey(w, { name, scopes, maker: actor, agentId });
    const [key] = await selectKeys(w.tx, eq(keys.id, id));
    return { ...(key as Key), token };
  });
}

export function listKeys(actor: Actor): Promise<Key[]> {
  const managed = managedBy(actor);
  return withTenant(actor.tenantId, (tx) => selectKeys(tx, managed));
}

/** What the keys left open goes with them: the requests of an agent that has no other, and votes short of a quorum. */
export async function revokeKeys(write: Write, actorId: string, which: SQL | undefined): Promise<void> {
  const revoked = await write.tx
    .update(keys)
    .set({ revoked_at: write.now })
    .where(and(which, isNull(keys.revoked_at)))
    .returning({ id: keys.id, agent_id: keys.agent_id });
  if (revoked.length === 0) return;
  for (const { id } of revoked) write.append({ event: 'key.revoked', actorId, payload: { id } });
  const agentIds = revoked.flatMap(({ agent_id }) => agent_id ?? []);
  await withdrawOfRevoked(write, actorId, agentIds);
  await voidVotes(write, actorId, ({ actor_id }) => revoked.some(({ id }) => actor_id === `key:${id}`));
}

export async function revokeKey(actor: Actor, id: string): Promise<Key> {
  const which = and(managedBy(actor), eq(keys.id, id));
  if (!isUuid(id)) throw notFound('key');
  return write(actor.tenantId, async (w) => {
    await revokeKeys(w, actor.id, which);
    return (await selectKeys(w.tx, which))[0] ?? notFound('key');
  });
}
