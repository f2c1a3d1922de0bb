import { type SQL, sql } from 'drizzle-orm';
import { makePgArray, PgDialect } from 'drizzle-orm/pg-core';
import { driver, type Tx } from './driver';
import { APP_ROLE } from './schema/columns';

export type { Tx };

function asAppRole<T>(tenantId: string, userId: string, work: (tx: Tx) => Promise<T>): Promise<T> {
  return driver().transaction(async (tx) => {
    // A replica that freezes while it holds a tenant's head must not stop the others.
    const idleLimit = driver().embedded
      ? ''
      : ", set_config('idle_in_transaction_session_timeout', '60s', true)";
    // A plan that was kept from when a table was small would read all of it.
    await preparedRows(
      tx,
      sql`select set_config('role', ${APP_ROLE}, true),
      set_config('doorward.tenant_id', ${tenantId}, true), set_config('doorward.user_id', ${userId}, true),
      set_config('plan_cache_mode', 'force_custom_plan', true) ${sql.raw(idleLimit)}`,
    );
    return work(tx);
  });
}

/** Reads as one tenant. Changes go through the ledger's `write`. Never wait on the network in here. */
export const withTenant = <T>(tenantId: string, work: (tx: Tx) => Promise<T>) =>
  asAppRole(tenantId, '', work);

/** Reaches one person's own rows, which belong to no tenant: their account and their sessions. */
export const withUser = <T>(userId: string, work: (tx: Tx) => Promise<T>) => asAppRole('', userId, work);

/** Reaches only what belongs to the installation as a whole. */
export const withoutTenant = <T>(work: (tx: Tx) => Promise<T>) => asAppRole('', '', work);

/** Lets an open tenant transaction reach one person's own rows too. */
export async function includeUser(tx: Tx, userId: string): Promise<void> {
  await tx.execute(sql`select set_config('doorward.user_id', ${userId}, true)`);
}

function rowsIn<T>(reply: unknown): T[] {
  const result = reply as T[] | { rows: T[] };
  return Array.isArray(result) ? result : result.rows;
}

/** Runs raw SQL. The two drivers wrap rows differently; cast counts with `::int`, as they differ there too. */
export const rowsOf = async <T>(tx: Tx, query: SQL) => rowsIn<T>(await tx.execute(query));

const dialect = new PgDialect();

/** `rowsOf` in one round trip instead of two. Each connection keeps the statement, so its text must not vary much. */
export async function preparedRows<T>(tx: Tx, query: SQL): Promise<T[]> {
  const statement = tx._.session.prepareQuery(dialect.sqlToQuery(query), undefined, 'kept', false);
  return rowsIn<T>(await statement.execute());
}

/** The same for a query builder's statement. */
export const prepared = <T>(query: { prepare(name: string): { execute(): Promise<T> } }): Promise<T> =>
  query.prepare('kept').execute();

/** A list as one parameter, for `= any(…)`. */
export const arrayOf = (values: string[], type: 'text' | 'uuid' = 'text'): SQL =>
  sql`${makePgArray(values)}::text::${sql.raw(type)}[]`;

type DefinerFunction =
  | 'find_connection'
  | 'find_key'
  | 'find_session'
  | 'find_user'
  | 'count_attempt'
  | 'tenant_ids'
  | 'due_tenants'
  | 'remove_demos'
  | 'slack_apps';

/** Calls one of the few functions that see past row-level security. */
export async function callDefiner<T>(name: DefinerFunction, ...args: (string | number)[]): Promise<T> {
  const placeholders = args.map((_, index) => `$${index + 1}`).join(', ');
  const [row] = await driver().query(`select doorward_${name}(${placeholders})::text as result`, args);
  return JSON.parse(String(row?.result)) as T;
}
