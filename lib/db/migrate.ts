import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { messageOf } from '@/lib/core/errors';
import { packageRoot, VERSION } from '@/lib/runtime/settings';
import type { Driver, Tx } from './driver';
import { codeOf } from './faults';
import { APP_ROLE } from './schema/columns';
import { seal } from './seal';
import { rowsOf } from './transaction';

const MIGRATION_LOCK = 0x646f6f72;

export const knownMigrations = () => readMigrationFiles({ migrationsFolder: join(packageRoot(), 'drizzle') });

async function runAll(tx: Tx, statements: string[] = []): Promise<void> {
  for (const statement of statements) if (statement.trim()) await tx.execute(sql.raw(statement));
}

function explainRole(error: unknown): never {
  if (codeOf(error) !== '42501') throw error;
  throw new Error(
    `The user in DATABASE_URL cannot make or assume the role ${APP_ROLE}: ${messageOf(error)}. Give that user ` +
      `CREATEROLE, or have an administrator run: CREATE ROLE ${APP_ROLE} NOLOGIN; GRANT ${APP_ROLE} TO <that user>;`,
  );
}

/** Brings the schema up to `count` migrations, inside the caller's transaction. */
export async function applyMigrations(tx: Tx, count?: number): Promise<void> {
  const known = knownMigrations();
  // Replicas that start together take turns, and all but the first find nothing to do.
  await tx.execute(sql.raw(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`));
  await tx.execute(sql`create schema if not exists drizzle`);
  await tx.execute(sql`
    create table if not exists drizzle.migrations (position integer primary key, release text not null)`);
  const applied = await rowsOf<{ release: string }>(
    tx,
    sql`select release from drizzle.migrations order by position`,
  );
  if (applied.length > known.length) {
    throw new Error(
      `The database was upgraded by a newer release of Doorward (${applied.at(-1)?.release}, schema ` +
        `${applied.length}). This is ${VERSION}, which knows schema ${known.length}. Install the newer release, ` +
        'or restore a backup.',
    );
  }
  // The first migration makes the role. It runs at every start, because a dump leaves roles behind.
  await runAll(tx, known[0]?.sql).catch(explainRole);
  if (applied.length > 1) await seal(tx, applied.length);

  const pending = [...known.entries()].slice(applied.length, count);
  for (const [position, migration] of pending) {
    // A table with checks put off until the commit could not be altered.
    await runAll(tx, ['set constraints all immediate', ...migration.sql]);
    await tx.execute(sql`insert into drizzle.migrations values (${position}, ${VERSION})`);
  }
  if (pending.length > 0) await seal(tx, applied.length + pending.length);
}

export async function migrate(database: Driver): Promise<void> {
  await database.transaction((tx) => applyMigrations(tx));
  const [role] = await database.query(
    'select rolsuper or rolbypassrls as unsealed from pg_roles where rolname = $1',
    [APP_ROLE],
  );
  if (role?.unsealed !== false) {
    throw new Error(
      `The database role ${APP_ROLE} must exist and must not be able to bypass row-level security.`,
    );
  }
}
