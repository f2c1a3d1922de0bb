import { eq } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { type Actor, agentOf, requireScope } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { policyVersions } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { guardSettingsOf } from '@/lib/policy/built-in';
import { type Policy, parsePolicy } from '@/lib/policy/document';

/** A published version never changes, so no replica has anything to invalidate. */
const parsed = new LRUCache<string, Policy>({ max: 500 });

export async function versionRow(tx: Tx, version: number) {
  const [row] = await tx.select().from(policyVersions).where(eq(policyVersions.version, version));
  if (!row) throw notFound('policy version');
  return row;
}

/** Pass `tx` when a transaction is open already. */
export async function policyAt(tenantId: string, version: number, tx?: Tx): Promise<Policy> {
  const key = `${tenantId} ${version}`;
  let policy = parsed.get(key);
  if (!policy) {
    const row = await (tx
      ? versionRow(tx, version)
      : withTenant(tenantId, (own) => versionRow(own, version)));
    policy = parsePolicy(row.document);
    // An open write may be looking at a version that it has yet to commit.
    if (!tx) parsed.set(key, policy);
  }
  return policy;
}

async function inForce({ tenantId, policyVersion }: Actor) {
  return withTenant(tenantId, (tx) => versionRow(tx, policyVersion));
}

export async function currentPolicy(actor: Actor) {
  requireScope(actor, 'read');
  const { version, document, source } = await inForce(actor);
  return { version, document, source };
}

/**
 * The hooks of release 0.1 refuse a policy with a key that they do not know, and so could not judge in an outage.
 * They are spared those that no judge reads.
 */
function forHooks({ minimum_mode, silent_after_days, ...document }: JsonObject): JsonObject {
  const hasNewerRoutes = /"(terminal|server|environment)":|"group:/i.test(
    JSON.stringify(document.routing ?? {}),
  );
  return hasNewerRoutes ? { ...document, routing: {} } : document;
}

/** What a key is judged by. A hook keeps a copy, to judge by itself while the server is away. */
export async function effectivePolicy(actor: Actor) {
  requireScope(actor, 'read', 'request');
  const { version, document } = await inForce(actor);
  const agent = agentOf(actor);
  return {
    version,
    document: forHooks(document),
    guard: guardSettingsOf(await policyAt(actor.tenantId, version)),
    mode: agent?.mode ?? 'enforce',
    agent: agent && { id: agent.id, name: agent.name, paused: agent.paused || actor.tenantPaused },
  };
}
