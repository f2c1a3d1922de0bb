// The store's rows: how they are found, shown and changed.

import { randomUUID } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { isUuid } from '@/lib/core/parse';
import { type EntryRow, memoryEntries, memoryRequests, memoryVersions } from '@/lib/db/schema/answers';
import type { Tx } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import { keyedHash } from '@/lib/runtime/secrets';
import type { CurrentEntry } from '@/lib/wire/answer-trace';
import type { MemoryEntry, MemoryState, MemoryVersion } from '@/lib/wire/memory';

export const keyHash = (tenantId: string, key: string): string =>
  keyedHash('memory-key', `${tenantId} ${key}`);

export async function entryByKey(tx: Tx, key: string): Promise<EntryRow | undefined> {
  return (await tx.select().from(memoryEntries).where(eq(memoryEntries.key, key)))[0];
}

export async function entryById(tx: Tx, id: string): Promise<EntryRow | undefined> {
  return isUuid(id) ? (await tx.select().from(memoryEntries).where(eq(memoryEntries.id, id)))[0] : undefined;
}

export function stateOf(entry: EntryRow, now: Date): MemoryState {
  if (entry.revoked) return 'revoked';
  return entry.expires_at && entry.expires_at <= now ? 'expired' : 'live';
}

/** What the judge needs to know of an entry. Once it has expired, nobody's confirmation stands behind it. */
export function asCurrent(entry: EntryRow, now: Date): CurrentEntry {
  const state = stateOf(entry, now);
  const { version, scope, value, expires_at } = entry;
  return {
    version,
    scope,
    ...(state === 'live' && { value, ...(expires_at && { expires_at: expires_at.toISOString() }) }),
    live: state === 'live',
    confirmed: entry.approver !== null && state !== 'expired',
  };
}

export function toEntry(entry: EntryRow, now: Date): MemoryEntry {
  const { tenant_id: _tenant, seq: _seq, revoked, approver, ...shown } = entry;
  return {
    ...shown,
    // The row names the last person who acted on it.
    approver: revoked ? null : approver,
    revoked_by: revoked ? approver : null,
    state: stateOf(entry, now),
    confirmed: !revoked && approver !== null,
    expires_at: entry.expires_at?.toISOString() ?? null,
    created_at: entry.created_at.toISOString(),
    updated_at: entry.updated_at.toISOString(),
  };
}

export type Content = Pick<
  EntryRow,
  'key' | 'value' | 'scope' | 'evidence' | 'author' | 'approver' | 'request_id' | 'expires_at' | 'revoked'
>;

/** Stores an entry's next version, with its history row and its ledger entry. */
export async function storeVersion(
  write: Write,
  actorId: string,
  change: MemoryVersion['change'],
  before: EntryRow | undefined,
  content: Content,
): Promise<EntryRow> {
  const id = before?.id ?? randomUUID();
  const version = (before?.version ?? 0) + 1;
  const expires_at = content.expires_at?.toISOString() ?? null;
  // The ledger gets a keyed hash and no text, so it holds nothing that an erasure would have to find.
  const content_hash = keyedHash(
    'memory-content',
    JSON.stringify([write.tenantId, id, content.key, content.value]),
  );
  const seq = write.append({
    event: `memory.${change}`,
    actorId,
    requestId: (change === 'written' && content.request_id) || undefined,
    payload: { entry_id: id, version, scope: content.scope, expires_at, content_hash },
  });
  const entry: EntryRow = {
    ...content,
    id,
    tenant_id: write.tenantId,
    version,
    seq: before?.seq ?? seq,
    created_at: before?.created_at ?? write.now,
    updated_at: write.now,
  };
  await write.tx
    .insert(memoryEntries)
    .values(entry)
    .onConflictDoUpdate({ target: memoryEntries.id, set: entry });
  await write.tx.insert(memoryVersions).values({ ...entry, entry_id: id, change });
  write.announce({ topic: 'memory', id });
  return entry;
}

/** Deletes an entry and its history, and returns every request that named its key: each may quote its value. */
export async function dropEntry(w: Write, actorId: string, entry: EntryRow): Promise<string[]> {
  await w.tx.delete(memoryEntries).where(eq(memoryEntries.id, entry.id));
  const links = await w.tx
    .delete(memoryRequests)
    .where(eq(memoryRequests.key_hash, keyHash(w.tenantId, entry.key)))
    .returning();
  w.append({ event: 'memory.erased', actorId, payload: { entry_id: entry.id, requests: links.length } });
  w.announce({ topic: 'memory', id: entry.id });
  return links.map((link) => link.request_id);
}
