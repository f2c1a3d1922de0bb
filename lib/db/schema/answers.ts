import { boolean, index, integer, pgTable, primaryKey, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import type { Json } from '@/lib/core/json';
import type { IdentityFlag, IdentityWarning, Phase } from '@/lib/wire/answer-trace';
import type { Evidence, MemoryScope } from '@/lib/wire/kinds/memory-write';
import type { MemoryVersion, Party } from '@/lib/wire/memory';
import { ofAgent } from './access';
import { counter, instant, jsonText, sealed, tenantId } from './columns';
import { requests } from './requests';
import { tenants } from './tenants';

const versionColumns = () => ({
  version: integer().notNull(),
  value: jsonText<Json>().notNull(),
  scope: text().$type<MemoryScope>().notNull(),
  evidence: jsonText<Evidence[]>().notNull(),
  author: jsonText<Party>().notNull(),
  approver: jsonText<Party>(),
  request_id: uuid(),
  expires_at: instant(),
  updated_at: instant().notNull(),
});

export const memoryEntries = pgTable(
  'memory_entries',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId().references(() => tenants.id),
    /** The ledger entry that first wrote it. Lists are ordered by this. */
    seq: counter().notNull(),
    key: text().notNull(),
    ...versionColumns(),
    revoked: boolean().notNull(),
    created_at: instant().notNull(),
  },
  (t) => [
    uniqueIndex('memory_entries_key').on(t.tenant_id, t.key),
    index('memory_entries_order').on(t.tenant_id, t.seq),
    sealed(),
  ],
);
export type EntryRow = typeof memoryEntries.$inferSelect;

export const memoryVersions = pgTable(
  'memory_versions',
  {
    tenant_id: tenantId(),
    entry_id: uuid()
      .notNull()
      .references(() => memoryEntries.id, { onDelete: 'cascade' }),
    change: text().$type<MemoryVersion['change']>().notNull(),
    ...versionColumns(),
  },
  (t) => [
    primaryKey({ columns: [t.entry_id, t.version] }),
    index('memory_versions_request').on(t.request_id),
    sealed(),
  ],
);

/** Every request that named a key, whatever became of it: what erasing that key's entry must reach. */
export const memoryRequests = pgTable(
  'memory_requests',
  {
    tenant_id: tenantId(),
    key_hash: text().notNull(),
    request_id: uuid()
      .notNull()
      .references(() => requests.id, { onDelete: 'cascade' }),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.key_hash, t.request_id] }),
    index('memory_requests_request').on(t.request_id),
    sealed(),
  ],
);

export const identityWarnings = pgTable(
  'identity_warnings',
  {
    request_id: uuid()
      .primaryKey()
      .references(() => requests.id, { onDelete: 'cascade' }),
    tenant_id: tenantId(),
    seq: counter().notNull(),
    agent_id: uuid().notNull(),
    flags: text().$type<IdentityFlag>().array().notNull(),
    /** Spans in what the agent sent, which an edit does not replace. */
    warnings: jsonText<IdentityWarning[]>().notNull(),
    created_at: instant().notNull(),
  },
  (t) => [
    index('identity_warnings_order').on(t.tenant_id, t.seq),
    index('identity_warnings_time').on(t.tenant_id, t.created_at),
    sealed(),
  ],
);

export const answerLessons = pgTable(
  'answer_lessons',
  {
    tenant_id: tenantId(),
    agent_id: uuid().notNull(),
    rule_id: text().notNull(),
    pattern_key: text().notNull(),
    phase: text().$type<Phase>(),
    approved: integer().notNull(),
    denied: integer().notNull(),
    updated_at: instant().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.agent_id, t.rule_id, t.pattern_key] }),
    ofAgent('answer_lessons', t),
    sealed(),
  ],
);

export const answerTallies = pgTable(
  'answer_tallies',
  { tenant_id: tenantId(), agent_id: uuid().notNull(), name: text().notNull(), total: counter().notNull() },
  (t) => [primaryKey({ columns: [t.tenant_id, t.agent_id, t.name] }), ofAgent('answer_tallies', t), sealed()],
);
