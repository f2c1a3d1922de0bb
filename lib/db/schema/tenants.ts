import { sql } from 'drizzle-orm';
import {
  boolean,
  check,
  index,
  integer,
  pgPolicy,
  pgTable,
  primaryKey,
  text,
  uuid,
} from 'drizzle-orm/pg-core';
import type { Json, JsonObject } from '@/lib/core/json';
import { appRole, counter, currentTenant, instant, jsonText, sealed, tenantId } from './columns';

/** One row, about the installation as a whole. */
export const instance = pgTable(
  'instance',
  {
    id: integer().primaryKey(),
    first_tenant_id: uuid().notNull(),
    secret_fingerprint: text().notNull(),
  },
  () => [check('instance_only_one', sql`id = 1`)],
);

/** A tenant, and the head of its ledger: every write locks this row first. */
export const tenants = pgTable(
  'tenants',
  {
    id: uuid().primaryKey(),
    name: text().notNull(),
    paused: boolean().notNull().default(false),
    /** Made-up work, which can be removed whole. No tenant becomes a demo after it is made. */
    demo: boolean().notNull().default(false),
    /** While a demo is being filled, the time that its writes carry. */
    demo_clock: instant(),
    policy_version: integer().notNull().default(1),
    signing_generation: integer().notNull().default(1),
    head_seq: counter().notNull().default(0),
    /** Entries up to this one are in archives. */
    archived_seq: counter().notNull().default(0),
    head_hash: text(),
    head_signature: text(),
    created_at: instant().notNull().defaultNow(),
  },
  () => [pgPolicy('tenant_only', { to: appRole, using: sql`id = ${currentTenant}` })],
);

export const policyVersions = pgTable(
  'policy_versions',
  {
    tenant_id: tenantId().references(() => tenants.id),
    version: integer().notNull(),
    document: jsonText<JsonObject>().notNull(),
    /** The YAML that it was written as, comments and all. */
    source: jsonText<string>(),
    note: jsonText<string>(),
    author: text().notNull(),
    created_at: instant().notNull(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.version] }), sealed()],
);

/** Work for later, written in the transaction that causes it: the outbox. */
export const tasks = pgTable(
  'tasks',
  {
    tenant_id: tenantId().references(() => tenants.id),
    name: text().notNull(),
    key: text().notNull(),
    data: jsonText<Json>(),
    due_at: instant().notNull(),
    attempts: integer().notNull().default(0),
    lease: uuid(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.name, t.key] }), index('tasks_due').on(t.due_at), sealed()],
);
