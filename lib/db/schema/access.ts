import { sql } from 'drizzle-orm';
import {
  type AnyPgColumn,
  boolean,
  check,
  foreignKey,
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
import { MODES } from '@/lib/core/vocabulary';
import { appRole, currentUser, instant, oneOf, sealed, tenantId } from './columns';
import { tenants } from './tenants';

/** A person can belong to many tenants, so a row shows to its own person and to their tenants. */
export const users = pgTable(
  'users',
  {
    id: uuid().primaryKey(),
    email: text().notNull().unique(),
    name: text().notNull(),
    password_hash: text(),
    /** With passwords off, a password that the server's owner reset works until then. */
    password_until: instant(),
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
    tenant_id: tenantId().references(() => tenants.id),
    user_id: uuid()
      .notNull()
      .references(() => users.id),
    role: text().$type<Role>().notNull(),
    groups: text().array().notNull().default([]),
    /** Single sign-on gave the role, and so may take it away. */
    from_provider: boolean().notNull().default(false),
    mine_only: boolean().notNull().default(false),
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
    user_id: uuid()
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    active_tenant: uuid(),
    method: text().notNull(),
    /** The session that showed its pairing code, and those that that one came from. */
    paired_from: uuid().array(),
    /** Tenants that its person has left since it began. It ends if they join one again. */
    removed_from: uuid().array(),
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
    tenant_id: tenantId().references(() => tenants.id),
    name: text().notNull(),
    owner_id: uuid().references(() => users.id),
    mode: text().$type<Mode>().notNull(),
    /** What a person chose, which the policy's minimum may overrule. Null is `mode`. */
    chosen_mode: text().$type<Mode>(),
    admin_mode: text().$type<Mode>(),
    retired_at: instant(),
    paused: boolean().notNull().default(false),
    created_at: instant().notNull().defaultNow(),
  },
  (t) => [
    unique('agents_name').on(t.tenant_id, t.name),
    unique('agents_in_tenant').on(t.tenant_id, t.id),
    oneOf(t.mode, 'agents_mode', MODES),
    sealed(),
  ],
);

/** A key looks past row-level security, so it names the tenant too: no row can point at another tenant's agent. */
export const ofAgent = (table: string, t: { tenant_id: AnyPgColumn; agent_id: AnyPgColumn }) =>
  foreignKey({
    name: `${table}_agent_fk`,
    columns: [t.tenant_id, t.agent_id],
    foreignColumns: [agents.tenant_id, agents.id],
  });

export const keys = pgTable(
  'keys',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId().references(() => tenants.id),
    name: text().notNull(),
    token_hash: text().notNull().unique(),
    prefix: text().notNull(),
    scopes: text().array().$type<KeyScope[]>().notNull(),
    agent_id: uuid(),
    person_id: uuid().references(() => users.id),
    /** Whose vote it casts: its person, or else the first key of the line that made it. */
    voter_id: text().notNull(),
    instance_admin: boolean().notNull().default(false),
    /** The environment variable that it came from, if any. */
    setting: text(),
    created_at: instant().notNull().defaultNow(),
    last_used_at: instant(),
    revoked_at: instant(),
  },
  (t) => [
    index('keys_tenant').on(t.tenant_id, t.created_at),
    ofAgent('keys', t),
    check('keys_no_agent_approves', sql`'request' <> all(scopes) or scopes <@ '{request,read}'`),
    sealed(),
  ],
);

/** An agent's hooks in one client on one machine, as they report themselves. */
export const installs = pgTable(
  'installs',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    agent_id: uuid().notNull(),
    client: text().notNull(),
    /** Empty for hooks too old to say. */
    machine: text().notNull(),
    version: text(),
    seen_at: instant().notNull(),
    removed_at: instant(),
    /** The state that webhooks last heard of. */
    told: text(),
  },
  (t) => [
    unique('installs_place').on(t.tenant_id, t.agent_id, t.client, t.machine),
    ofAgent('installs', t),
    sealed(),
  ],
);

/** A person's consent that the machine which shows this code may collect a key. */
export const connections = pgTable(
  'connections',
  {
    code_hash: text().primaryKey(),
    tenant_id: tenantId().references(() => tenants.id),
    user_id: uuid()
      .notNull()
      .references(() => users.id),
    agent_name: text().notNull(),
    mode: text().$type<Mode>(),
    expires_at: instant().notNull(),
    used_at: instant(),
  },
  () => [sealed()],
);
