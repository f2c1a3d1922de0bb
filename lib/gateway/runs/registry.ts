import { and, asc, eq, inArray, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { canonicalJson } from '@/lib/core/canonical';
import { conflict, notFound } from '@/lib/core/errors';
import { subscribe } from '@/lib/db/events';
import { storable } from '@/lib/db/schema/columns';
import { adapterUses, registryEntries } from '@/lib/db/schema/runs';
import { prepared, type Tx, withTenant } from '@/lib/db/transaction';
import { BUILT_IN, isBuiltIn } from '@/lib/judges/run/built-in';
import { type Entry, readDocuments } from '@/lib/judges/run/documents';
import { missingPolicies, policiesOf, type Registry, RUNTIME_OF_CLIENT } from '@/lib/judges/run/registry';
import { type Write, write } from '@/lib/ledger/writer';
import { maskJson } from '@/lib/masking';
import { singleton } from '@/lib/runtime/singleton';
import type { Adapter, Intent, Primitive, RedactionPolicy } from '@/lib/wire/pwcli';
import {
  ENTRY_TYPES,
  type EntryType,
  GOVERNING_TYPES,
  type Imported,
  type RegistryView,
} from '@/lib/wire/registry';
import { policyAt } from '../policy/stored-policy';

const CHANGED = { topic: 'registry', id: 'all' };
/** Replicas hear of a change at once; this only bounds what a lost notification costs. */
const CACHE_MS = 10_000;

const governingRows = (tx: Tx) =>
  prepared(
    tx
      .select()
      .from(registryEntries)
      .where(inArray(registryEntries.type, [...GOVERNING_TYPES]))
      .orderBy(asc(registryEntries.id)),
  );

function registryOf(rows: Entry[]): Registry {
  const ofType = <T>(type: EntryType) =>
    rows.filter((row) => row.type === type).map((row) => row.document as T);
  return {
    adapters: [...ofType<Adapter>('adapter'), ...BUILT_IN.adapters],
    primitives: [...ofType<Primitive>('primitive'), ...BUILT_IN.primitives],
    policies: [...ofType<RedactionPolicy>('redaction_policy'), ...BUILT_IN.policies],
    intents: [...ofType<Intent>('intent'), ...BUILT_IN.intents],
  };
}

export const readRegistry = async (tx: Tx): Promise<Registry> => registryOf(await governingRows(tx));

const cache = () =>
  singleton(
    'run-registry',
    () =>
      new LRUCache<string, { registry: Promise<Registry>; unsubscribe(): void }>({
        max: 1000,
        ttl: CACHE_MS,
        dispose: (entry) => entry.unsubscribe(),
      }),
  );

/** For the path of every tool call, which must not pay a query for it. Not for use in a transaction. */
export function cachedRegistry(tenantId: string): Promise<Registry> {
  const known = cache().get(tenantId);
  if (known) return known.registry;
  const forget = () => cache().delete(tenantId);
  const unsubscribe = subscribe(tenantId, CHANGED, forget);
  const registry = withTenant(tenantId, readRegistry);
  registry.catch(forget);
  cache().set(tenantId, { registry, unsubscribe });
  return registry;
}

const isEntry = (type: EntryType, id: string) =>
  and(eq(registryEntries.type, type), eq(registryEntries.id, storable(id)));

async function store(w: Write, actorId: string, { type, id, document }: Entry) {
  const [stored] = await w.tx.select().from(registryEntries).where(isEntry(type, id));
  if (stored && canonicalJson(stored.document) === canonicalJson(document)) return 'unchanged';
  const set = { document, updated_at: w.now };
  if (stored) await w.tx.update(registryEntries).set(set).where(isEntry(type, id));
  else await w.tx.insert(registryEntries).values({ tenant_id: w.tenantId, type, id: storable(id), ...set });
  w.append({ event: 'registry.registered', actorId, payload: { type, id, document } });
  return stored ? 'updated' : 'created';
}

/** Registers pwcli-core documents: all of them, or none. */
export async function importDocuments(
  actor: Actor,
  documents: unknown[],
  names?: string[],
): Promise<Imported> {
  requireScope(actor, 'admin');
  const entries = readDocuments(maskJson(documents), names);
  const settings = (await policyAt(actor.tenantId, actor.policyVersion)).runs;
  return write(actor.tenantId, async (w) => {
    const items: Imported['items'] = [];
    for (const entry of entries)
      items.push({ type: entry.type, id: entry.id, result: await store(w, actor.id, entry) });
    w.announce(CHANGED);
    const { adapters, policies } = await readRegistry(w.tx);
    const warnings = adapters.flatMap((adapter) =>
      missingPolicies(adapter, policies).map(
        (ref) => `The adapter ${adapter.id} fits no run until its redaction policy ${ref} is registered.`,
      ),
    );
    const isNew = ({ id }: Adapter) =>
      items.some((item) => item.type === 'adapter' && item.id === id && item.result === 'created');
    for (const { id, runtime } of settings.match_clients ? adapters.filter(isNew) : [])
      if ([...RUNTIME_OF_CLIENT.values()].includes(runtime))
        warnings.push(
          `The adapter ${id} now governs every ${runtime} call. The policy's runs.match_clients turns that off.`,
        );
    return { items, warnings };
  });
}

function entryType(name: string): EntryType {
  const type = ENTRY_TYPES.find((known) => known === name);
  if (!type) throw notFound(`type of entry: the types are ${ENTRY_TYPES.join(', ')}`);
  return type;
}

export async function readEntry(actor: Actor, type: string, id: string) {
  requireScope(actor, 'read');
  const where = isEntry(entryType(type), id);
  const [entry] = await withTenant(actor.tenantId, (tx) => tx.select().from(registryEntries).where(where));
  if (!entry) throw notFound('registry entry');
  return entry.document;
}

export async function removeEntry(actor: Actor, name: string, id: string) {
  requireScope(actor, 'admin');
  const type = entryType(name);
  if (isBuiltIn(id)) throw conflict('built_in', 'What is built in cannot be removed.');
  return write(actor.tenantId, async (w) => {
    const removed = await w.tx
      .delete(registryEntries)
      .where(isEntry(type, id))
      .returning({ id: registryEntries.id });
    if (removed.length === 0) return notFound('registry entry');
    w.append({ event: 'registry.removed', actorId: actor.id, payload: { type, id } });
    w.announce(CHANGED);
    return { type, id };
  });
}

export async function viewRegistry(actor: Actor): Promise<RegistryView> {
  requireScope(actor, 'read', 'request');
  return withTenant(actor.tenantId, async (tx) => {
    const rows = await governingRows(tx);
    const registry = registryOf(rows);
    const updated = new Map<object, string>(rows.map((row) => [row.document, row.updated_at.toISOString()]));
    const listed = <T extends object>(document: T) => ({
      document,
      built_in: !updated.has(document),
      updated_at: updated.get(document) ?? null,
    });
    const adapters: RegistryView['adapters'] = [];
    for (const adapter of registry.adapters) {
      const [last] = await tx
        .select({ at: sql`max(${adapterUses.used_at})`.mapWith(adapterUses.used_at) })
        .from(adapterUses)
        .where(eq(adapterUses.adapter_id, adapter.id));
      adapters.push({
        ...listed(adapter),
        last_used_at: last?.at?.toISOString() ?? null,
        policy_ids: policiesOf(adapter, registry.policies).map(({ id }) => id),
        missing_policies: missingPolicies(adapter, registry.policies),
      });
    }
    return {
      adapters,
      primitives: registry.primitives.map(listed),
      redaction_policies: registry.policies.map(listed),
      intents: registry.intents.map(listed),
    };
  });
}
