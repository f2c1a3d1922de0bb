import { sql } from 'drizzle-orm';
import { boolean, index, pgTable, primaryKey, text, uniqueIndex, uuid } from 'drizzle-orm/pg-core';
import type { Assessment } from '@/lib/wire/assessment';
import type { Answers, Label } from '@/lib/wire/labels';
import { counter, instant, jsonText, sealed, tenantId } from './columns';
import { requests } from './requests';
import { tenants } from './tenants';

/** Every label ever saved. A revision is a new row, and an undone one stays, marked. */
export const labels = pgTable(
  'labels',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    /** Its ledger entry. */
    seq: counter().notNull(),
    request_id: uuid()
      .notNull()
      .references(() => requests.id),
    reviewer_id: text().notNull(),
    reviewer_name: text().notNull(),
    source: text().$type<Label['source']>().notNull(),
    via: text().$type<Label['via']>().notNull(),
    /** The label that this is a copy of, for a near-duplicate. */
    copy_of: uuid(),
    answers: jsonText<Answers>().notNull(),
    note: jsonText<string>(),
    prefill: jsonText<NonNullable<Label['prefill']>>(),
    successful: boolean(),
    undone: boolean().notNull().default(false),
    created_at: instant().notNull(),
  },
  (t) => [
    index('labels_request').on(t.request_id, t.seq),
    index('labels_reviewer').on(t.tenant_id, t.reviewer_id, t.seq),
    index('labels_copies').on(t.copy_of).where(sql`copy_of is not null`),
    sealed(),
  ],
);
export type LabelRow = typeof labels.$inferSelect;

/** A request as the desk sees it. Rows are made when the desk looks, so that a live request pays nothing. */
export const labelItems = pgTable(
  'label_items',
  {
    tenant_id: tenantId(),
    request_id: uuid()
      .primaryKey()
      .references(() => requests.id, { onDelete: 'cascade' }),
    /** The request's. */
    seq: counter().notNull(),
    /** Keyed. Near-duplicates share it; null once the request is erased. */
    shape: text(),
    /** Before any temperature. */
    assessment: jsonText<Assessment>(),
    unsure: boolean().notNull(),
    /** The label that stands: the latest. */
    label_id: uuid(),
    reviewers: text().array().notNull().default(sql`'{}'`),
    /** It wants a first label, or a blind second one. */
    open: boolean().notNull().default(true),
    disputed: boolean().notNull().default(false),
    skipped_by: text().array().notNull().default(sql`'{}'`),
    leased_to: text(),
    leased_until: instant(),
  },
  (t) => [
    uniqueIndex('label_items_order').on(t.tenant_id, t.seq),
    index('label_items_shape').on(t.tenant_id, t.shape),
    index('label_items_lease').on(t.tenant_id, t.leased_to).where(sql`leased_to is not null`),
    index('label_items_disputed').on(t.tenant_id, t.seq).where(sql`disputed`),
    sealed(),
  ],
);
export type ItemRow = typeof labelItems.$inferSelect;

export const labelBatches = pgTable(
  'label_batches',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId().references(() => tenants.id),
    name: text().notNull(),
    created_at: instant().notNull(),
  },
  (t) => [uniqueIndex('label_batches_name').on(t.tenant_id, t.name), sealed()],
);

export const labelBatchItems = pgTable(
  'label_batch_items',
  {
    tenant_id: tenantId(),
    batch_id: uuid()
      .notNull()
      .references(() => labelBatches.id, { onDelete: 'cascade' }),
    request_id: uuid()
      .notNull()
      .references(() => requests.id, { onDelete: 'cascade' }),
  },
  (t) => [
    primaryKey({ columns: [t.batch_id, t.request_id] }),
    index('label_batch_items_request').on(t.request_id),
    sealed(),
  ],
);
