import { type SQL, sql } from 'drizzle-orm';
import { driver, type Tx } from './driver';
import { APP_ROLE } from './schema/columns';

export type { Tx };

function asAppRole<T>(tenantId: string, userId: string, work: (tx: Tx) => Promise<T>): Promise<T> {
  return driver().transaction(async (tx) => {
    // A replica that freezes while it holds a tenant's head must not stop the others.
    const idleLimit = driver().embedded
      ? ''
      : ", set_config('idle_in_transaction_session_timeout', '60s', true)";
    await tx.execute(sql`select set_config('role', ${APP_ROLE}, true),
      set_config('doorward.tenant_id', ${tenantId}, true), set_config('doorward.user_id', ${userId}, true)
      ${sql.raw(idleLimit)}`);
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

/** Runs raw SQL. The two drivers wrap rows differently; cast counts with `::int`, as they differ there too. */
export async function rowsOf<T>(tx: Tx, query: SQL): Promise<T[]> {
  const result = (await tx.execute(query)) as T[] | { rows: T[] };
  return Array.isArray(result) ? result : result.rows;
}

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
