import { index, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant, sealed, tenantId } from './columns';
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
