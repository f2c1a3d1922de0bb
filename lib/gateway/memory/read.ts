import { and, desc, eq, gt, inArray, isNull, lt, lte, or, sql } from 'drizzle-orm';
import { type Actor, agentOf, requireScope } from '@/lib/auth/actor';
import { badInput, forbidden, notFound } from '@/lib/core/errors';
import { boundedPage, bytesOf } from '@/lib/db/page-size';
import { type EntryRow, memoryEntries, memoryVersions } from '@/lib/db/schema/answers';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { MemoryDetail, MemoryEntry, MemoryQuery } from '@/lib/wire/memory';
import type { Page } from '@/lib/wire/page';
import { entryById, toEntry } from './entries';

/** History holds what was revoked or replaced, so it is not for agents, even those with the `read` scope. */
function requireOverseer(actor: Actor): void {
  requireScope(actor, 'read');
  if (agentOf(actor)) throw forbidden('An agent can read only live memory.', 'live_memory_only');
}

function inState(state: MemoryQuery['state'], now: Date) {
  const { revoked, expires_at } = memoryEntries;
  return {
    live: and(eq(revoked, false), or(isNull(expires_at), gt(expires_at, now))),
    expired: and(eq(revoked, false), lte(expires_at, now)),
    revoked: eq(revoked, true),
    all: undefined,
  }[state];
}

async function selectPage(tx: Tx, { key, scope, state, q, limit, cursor }: MemoryQuery, now: Date) {
  if (cursor && !/^\d{1,15}$/.test(cursor)) throw badInput('cursor: not one that this list returned');
  // Values are stored as JSON text, so the search is escaped likewise.
  const needle = q && JSON.stringify(q).slice(1, -1);
  const where = and(
    inState(state, now),
    key ? eq(memoryEntries.key, key) : undefined,
    scope && eq(memoryEntries.scope, scope),
    needle
      ? sql`strpos(lower(${memoryEntries.key} || ' ' || ${memoryEntries.value}), lower(${needle})) > 0`
      : undefined,
    cursor ? lt(memoryEntries.seq, Number(cursor)) : undefined,
  );
  const bytes = bytesOf(memoryEntries.value, memoryEntries.evidence);
  const newest = desc(memoryEntries.seq);
  return boundedPage(
    limit,
    (most) => tx.select({ bytes }).from(memoryEntries).where(where).orderBy(newest).limit(most),
    (most) => tx.select().from(memoryEntries).where(where).orderBy(newest).limit(most),
  );
}

export async function listMemory(actor: Actor, query: MemoryQuery): Promise<Page<MemoryEntry>> {
  requireScope(actor, 'read', 'request');
  if (query.state !== 'live') requireOverseer(actor);
  const now = new Date();
  const { rows, next_cursor } = await withTenant(actor.tenantId, (tx) => selectPage(tx, query, now));
  return { items: rows.map((row) => toEntry(row, now)), next_cursor };
}

async function withHistory(tx: Tx, entries: EntryRow[]): Promise<MemoryDetail[]> {
  const versions = await tx
    .select()
    .from(memoryVersions)
    .where(
      inArray(
        memoryVersions.entry_id,
        entries.map(({ id }) => id),
      ),
    )
    .orderBy(desc(memoryVersions.version));
  return entries.map((entry) => ({
    ...toEntry(entry, new Date()),
    history: versions
      .filter((version) => version.entry_id === entry.id)
      .map(({ tenant_id: _tenant, entry_id: _entry, updated_at, expires_at, ...version }) => ({
        ...version,
        expires_at: expires_at?.toISOString() ?? null,
        at: updated_at.toISOString(),
      })),
  }));
}

export async function getEntry(actor: Actor, id: string): Promise<MemoryDetail> {
  requireOverseer(actor);
  const [detail] = await withTenant(actor.tenantId, async (tx) => {
    const entry = await entryById(tx, id);
    return entry ? withHistory(tx, [entry]) : [];
  });
  if (!detail) throw notFound('memory entry');
  return detail;
}

const EXPORT_PAGE = 100;

/** Every entry with its history, as JSON Lines. */
export async function* exportMemory(actor: Actor): AsyncGenerator<string> {
  requireOverseer(actor);
  let cursor: string | undefined;
  do {
    const details = await withTenant(actor.tenantId, async (tx) => {
      const page = await selectPage(tx, { state: 'all', limit: EXPORT_PAGE, cursor }, new Date());
      cursor = page.next_cursor ?? undefined;
      return withHistory(tx, page.rows);
    });
    yield details.map((detail) => `${JSON.stringify(detail)}\n`).join('');
  } while (cursor);
}
