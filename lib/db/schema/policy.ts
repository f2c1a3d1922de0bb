import { sql } from 'drizzle-orm';
import { check, doublePrecision, index, integer, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { ofAgent } from './access';
import { instant, jsonText, sealed, tenantId } from './columns';
import { requests } from './requests';

/** Stops that an operator says should not have been stops. */
export const wrongCalls = pgTable(
  'wrong_calls',
  {
    tenant_id: tenantId(),
    request_id: uuid()
      .notNull()
      .references(() => requests.id, { onDelete: 'cascade' }),
    marked_by: text().notNull(),
    created_at: instant().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.request_id] }),
    index('wrong_calls_time').on(t.tenant_id, t.created_at),
    index('wrong_calls_request').on(t.request_id),
    sealed(),
  ],
);

/** What each action that went ahead added to a rule's `total`. */
export const totalEntries = pgTable(
  'total_entries',
  {
    tenant_id: tenantId(),
    /** The rule, and a hash of what it counts for. */
    series: text().notNull(),
    at: instant().notNull(),
    amount: doublePrecision().notNull(),
    kept_until: instant().notNull(),
  },
  (t) => [
    index('total_entries_series').on(t.tenant_id, t.series, t.at),
    index('total_entries_end').on(t.tenant_id, t.kept_until),
    sealed(),
  ],
);

export const grants = pgTable(
  'grants',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    agent_id: uuid().notNull(),
    /** Of an exact action: its request, and the holds that its maker saw. */
    request_id: uuid(),
    digest: text(),
    rule_ids: text().array(),
    tool: text(),
    command: text(),
    condition: text(),
    /** Hashes of the scripts and targets that it is tied to. */
    pins: jsonText<Record<string, string>>().notNull(),
    made_by: text().notNull(),
    actor_id: text().notNull(),
    person_id: uuid(),
    uses: integer(),
    used: integer().notNull(),
    last_request_id: uuid(),
    created_at: instant().notNull(),
    expires_at: instant().notNull(),
    revoked_at: instant(),
  },
  (t) => [
    index('grants_agent').on(t.agent_id, t.expires_at),
    index('grants_end').on(t.tenant_id, t.expires_at),
    ofAgent('grants', t),
    check('grants_within_uses', sql`uses is null or used <= uses`),
    check('grants_end_soon', sql`expires_at <= created_at + interval '8 hours'`),
    sealed(),
  ],
);
export type GrantRow = typeof grants.$inferSelect;
