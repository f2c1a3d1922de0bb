import { sql } from 'drizzle-orm';
import {
  type AnyPgColumn,
  bigint,
  check,
  customType,
  pgPolicy,
  pgRole,
  timestamp,
  uuid,
} from 'drizzle-orm/pg-core';
import { jsonOf } from '@/lib/core/packed';

export const APP_ROLE = 'doorward_app';
export const appRole = pgRole(APP_ROLE).existing();

export const currentTenant = sql`nullif(current_setting('doorward.tenant_id', true), '')::uuid`;
export const currentUser = sql`nullif(current_setting('doorward.user_id', true), '')::uuid`;

/** Every tenant table has this column, and `sealed()` among its extras. */
export const tenantId = () => uuid().notNull();

/** Row-level security: only the rows of the transaction's tenant exist. */
export const sealed = () =>
  pgPolicy('tenant_only', { to: appRole, using: sql`tenant_id = ${currentTenant}` });

/** For words that the code must understand. Kinds and roles have none, so that a new one needs no migration. */
export const oneOf = (column: AnyPgColumn, name: string, words: readonly string[]) =>
  check(name, sql`${column} = any(${sql.raw(`'{${words}}'`)})`);

export const instant = () => timestamp({ withTimezone: true, precision: 3 });
export const counter = () => bigint({ mode: 'number' });

/** JSON kept as text, because `jsonb` cannot hold a NUL and an agent can send one. */
export const jsonText = <T>() =>
  customType<{ data: T; driverData: string }>({
    dataType: () => 'text',
    toDriver: jsonOf,
    fromDriver: (text) => JSON.parse(text) as T,
  })();

export const tsvector = customType<{ data: string }>({ dataType: () => 'tsvector' });

/** Makes text from outside fit for a plain `text` column. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\uFFFD');
