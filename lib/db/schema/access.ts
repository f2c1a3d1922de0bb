import { sql } from 'drizzle-orm';
import {
  boolean,
  index,
  integer,
  pgPolicy,
  pgTable,
  primaryKey,
  text,
  unique,
  uuid,
} from 'drizzle-orm/pg-core';
import type { KeyScope, Mode, Role } from '@/lib/core/vocabulary';
import { appRole, currentUser, instant, sealed, tenantId } from './columns';

/** A person can belong to many tenants, so a row shows to its own person and to their tenants. */
export const users = pgTable(
  'users',
  {
    id: uuid().primaryKey(),
    email: text().notNull().unique(),
    name: text().notNull(),
    password_hash: text(),
    instance_admin: boolean().notNull().default(false),
    created_at: instant().notNull().defaultNow(),
  },
  () => [
    pgPolicy('self', { to: appRole, using: sql`id = ${currentUser}` }),
    pgPolicy('colleagues', {
      to: appRole,
      for: 'select',
      using: sql`exists (select from memberships where memberships.user_id = users.id)`,
    }),
  ],
);

export const memberships = pgTable(
  'memberships',
  {
    tenant_id: tenantId(),
    user_id: uuid().notNull(),
    role: text().$type<Role>().notNull(),
    created_at: instant().notNull().defaultNow(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.user_id] }),
    index('memberships_user').on(t.user_id),
    sealed(),
  ],
);

/** A signed-in browser. The cookie only names this row, so deleting the row signs it out. */
export const sessions = pgTable(
  'sessions',
  {
    id: uuid().primaryKey(),
    user_id: uuid().notNull(),
    active_tenant: uuid(),
    method: text().notNull(),
    user_agent: text().notNull(),
    created_at: instant().notNull().defaultNow(),
    last_seen_at: instant().notNull().defaultNow(),
    expires_at: instant().notNull(),
  },
  (t) => [
    index('sessions_user').on(t.user_id),
    pgPolicy('self', { to: appRole, using: sql`user_id = ${currentUser}` }),
  ],
);

/** Reached only through the sign-in functions: it has no policy, so the server's role sees no row. */
export const signInAttempts = pgTable('sign_in_attempts', {
  subject: text().primaryKey(),
  attempts: integer().notNull(),
  since: instant().notNull(),
}).enableRLS();

export const agents = pgTable(
  'agents',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    name: text().notNull(),
    owner_id: uuid(),
    mode: text().$type<Mode>().notNull(),
    paused: boolean().notNull().default(false),
    created_at: instant().notNull().defaultNow(),
  },
  (t) => [unique('agents_name').on(t.tenant_id, t.name), sealed()],
);

export const keys = pgTable(
  'keys',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    name: text().notNull(),
    token_hash: text().notNull().unique(),
    prefix: text().notNull(),
    scopes: text().array().$type<KeyScope[]>().notNull(),
    agent_id: uuid(),
    person_id: uuid(),
    /** Whose vote it casts: its person, or else the first key of the line that made it. */
    voter_id: text().notNull(),
    instance_admin: boolean().notNull().default(false),
    /** The environment variable that it came from, if any. */
    setting: text(),
    created_at: instant().notNull().defaultNow(),
    last_used_at: instant(),
    revoked_at: instant(),
  },
  (t) => [index('keys_tenant').on(t.tenant_id, t.created_at), sealed()],
);
