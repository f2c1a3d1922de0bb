import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';
import { Problem } from '@/lib/core/errors';
import { singleton } from '@/lib/runtime/singleton';

export type Tx = PgDatabase<PgQueryResultHKT>;

/** What the embedded database and a Postgres server have in common. */
export interface Driver {
  readonly embedded: boolean;
  /** As the database's owner, past row-level security. Use cases go through `withTenant`. */
  transaction<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  /** One statement, in a transaction of its own. */
  query(text: string, params?: unknown[]): Promise<Record<string, unknown>[]>;
  /** Fails when the disk is full. A small write may not, as it fits into pages that are there already. */
  checkRoom(): Promise<void>;
  close(): Promise<void>;
}

const slot = () => singleton<{ driver?: Driver }>('database', () => ({}));

export function setDriver(opened: Driver | undefined): void {
  slot().driver = opened;
}

export function driver(): Driver {
  const opened = slot().driver;
  if (!opened) throw new Problem(503, 'database_unavailable', 'The database is not open.');
  return opened;
}
