import { sql } from 'drizzle-orm';
import { check, index, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { counter, instant, sealed, tenantId } from './columns';
import { tenants } from './tenants';

/** The server's role can add to this table, and nothing more. */
export const ledgerEntries = pgTable(
  'ledger_entries',
  {
    tenant_id: tenantId(),
    seq: counter().notNull(),
    time: instant().notNull(),
    actor_id: text().notNull(),
    event: text().notNull(),
    request_id: uuid(),
    payload_hash: text().notNull(),
    prev_hash: text().notNull(),
    hash: text().notNull(),
    /** Set on the last entry of each commit. */
    key_id: text(),
    signature: text(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.seq] }),
    index('ledger_entries_request').on(t.request_id).where(sql`request_id is not null`),
    index('ledger_entries_event').on(t.tenant_id, t.event, t.seq).where(sql`request_id is null`),
    sealed(),
  ],
);

export const ledgerPayloads = pgTable(
  'ledger_payloads',
  {
    tenant_id: tenantId(),
    seq: counter().notNull(),
    salt: text(),
    /** The exact JSON text that was hashed. */
    body: text(),
    erased_by: counter(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.seq] }),
    check('ledger_payloads_erased', sql`erased_by is null or (body is null and salt is null)`),
    sealed(),
  ],
);

/** Where a tenant's entries are sent as OpenTelemetry logs, and how far that has come. */
export const logStreams = pgTable(
  'log_streams',
  {
    tenant_id: tenantId()
      .primaryKey()
      .references(() => tenants.id),
    id: uuid().notNull(),
    /** Encrypted: the address and the headers. */
    receiver: text().notNull(),
    host: text().notNull(),
    sent_seq: counter().notNull(),
    last_error: text(),
  },
  () => [sealed()],
);
