import { boolean, index, integer, pgTable, primaryKey, text, unique, uuid } from 'drizzle-orm/pg-core';
import type { Role } from '@/lib/core/vocabulary';
import type { Delivery, Webhook } from '@/lib/wire/notifications';
import { users } from './access';
import { counter, instant, sealed, tenantId } from './columns';
import { tenants } from './tenants';

export const invitations = pgTable(
  'invitations',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId().references(() => tenants.id),
    code_hash: text().notNull(),
    email: text().notNull(),
    role: text().$type<Role>().notNull(),
    invited_by: uuid().references(() => users.id),
    created_at: instant().notNull(),
    expires_at: instant().notNull(),
    used_at: instant(),
    revoked_at: instant(),
  },
  (t) => [unique('invitations_code').on(t.tenant_id, t.code_hash), sealed()],
);

export const pairings = pgTable(
  'pairings',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    code_hash: text().notNull(),
    user_id: uuid()
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    /** The session that showed the code. The code ends with it. */
    session_id: uuid().notNull(),
    expires_at: instant().notNull(),
    used_at: instant(),
  },
  (t) => [unique('pairings_code').on(t.tenant_id, t.code_hash), sealed()],
);

/** A signed-in browser that takes pushes. It counts only while its session lasts. */
export const pushSubscriptions = pgTable(
  'push_subscriptions',
  {
    tenant_id: tenantId(),
    session_id: uuid().notNull(),
    user_id: uuid()
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    endpoint_hash: text().notNull(),
    /** Encrypted: the endpoint and the browser's keys. */
    subscription: text().notNull(),
    last_error: text(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.session_id] }), sealed()],
);

/** Who has been told of which hold, and under which notification. A row goes when the hold ends. */
export const pushAlerts = pgTable(
  'push_alerts',
  {
    tenant_id: tenantId(),
    user_id: uuid()
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    request_id: uuid().notNull(),
    tag: text().notNull(),
    sent_at: instant().notNull(),
    /** The expiry that they were reminded of. Extending the hold earns another reminder. */
    reminded_of: instant(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.user_id, t.request_id] }), sealed()],
);

export const webhooks = pgTable(
  'webhooks',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId().references(() => tenants.id),
    /** Encrypted, like the secret: a Slack address is itself a credential. */
    url: text().notNull(),
    secret: text().notNull(),
    host: text().notNull(),
    name: text(),
    format: text().$type<Webhook['format']>().notNull(),
    events: text().array().$type<Webhook['events']>().notNull(),
    enabled: boolean().notNull(),
    /** The ledger entry up to which it has been told of changes. */
    told_seq: counter().notNull().default(0),
    created_at: instant().notNull(),
  },
  (t) => [index('webhooks_tenant').on(t.tenant_id, t.created_at), sealed()],
);

/** The delivery log. A body is made when it is sent, so nothing here needs erasing. */
export const webhookDeliveries = pgTable(
  'webhook_deliveries',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    webhook_id: uuid()
      .notNull()
      .references(() => webhooks.id, { onDelete: 'cascade' }),
    event: text().$type<Delivery['event']>().notNull(),
    request_id: uuid(),
    install_id: uuid(),
    /** The ledger entry, where it tells of a change. */
    seq: counter(),
    status: text().$type<Delivery['status']>().notNull(),
    attempts: integer().notNull(),
    response_status: integer(),
    error: text(),
    created_at: instant().notNull(),
    next_attempt_at: instant(),
  },
  (t) => [index('webhook_deliveries_log').on(t.webhook_id, t.created_at, t.id), sealed()],
);
