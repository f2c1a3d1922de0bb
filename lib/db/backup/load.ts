import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { messageOf } from '@/lib/core/errors';
import type { Driver, Tx } from '../driver';
import { applyMigrations, knownMigrations } from '../migrate';
import { tablesAfter } from '../seal';
import { rowsOf } from '../transaction';
import { BACKUP_VERSION, type BackupHeader, END_MARK, headerSchema, TABLE_MARK } from './format';

const BATCH_CHARACTERS = 2_000_000;

/** Splits on line feeds alone: JSON text may hold the other characters that end a line. */
async function* linesIn(path: string): AsyncGenerator<string> {
  const text = pipeline(createReadStream(path), createGunzip(), () => undefined).setEncoding('utf8');
  let rest = '';
  try {
    for await (const chunk of text) {
      const lines = (chunk as string).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      yield* lines;
    }
  } catch (error) {
    const isDamage = String((error as NodeJS.ErrnoException).code).startsWith('Z_');
    throw new Error(
      `${path} ${isDamage ? 'is damaged, or is not a Doorward backup' : 'cannot be read'}: ${messageOf(error)}.`,
    );
  }
}

export async function readHeader(path: string): Promise<BackupHeader> {
  for await (const line of linesIn(path)) {
    const header = line.startsWith('{"format":') ? headerSchema.safeParse(JSON.parse(line)).data : undefined;
    if (!header) break;
    if (header.v > BACKUP_VERSION || header.schema > knownMigrations().length) {
      throw new Error(
        `${path} is from a newer release of Doorward (${header.release}). Restore it with that one.`,
      );
    }
    return header;
  }
  throw new Error(`${path} is not a Doorward backup.`);
}

async function loadRows(tx: Tx, path: string): Promise<number> {
  let table: string | undefined;
  let batch: string[] = [];
  let size = 0;
  let rowCount = 0;
  let hasEnded = false;

  async function flush(): Promise<void> {
    if (!table || batch.length === 0) return;
    const name = sql.identifier(table);
    await tx.execute(
      sql`insert into ${name} select * from json_populate_recordset(null::${name}, ${`[${batch}]`}::text::json)`,
    );
    rowCount += batch.length;
    batch = [];
    size = 0;
  }

  for await (const line of linesIn(path)) {
    hasEnded = line === END_MARK;
    if (hasEnded || line.startsWith(TABLE_MARK)) {
      await flush();
      table = line.slice(1);
    } else if (table) {
      batch.push(line);
      size += line.length;
      if (size > BATCH_CHARACTERS) await flush();
    }
  }
  if (!hasEnded) throw new Error(`${path} is cut short.`);
  return rowCount;
}

/** Tables come in no order, and an old row may break a rule that binds only new ones. So rules wait until after. */
async function withoutConstraints<T>(tx: Tx, tables: string[], load: () => Promise<T>): Promise<T> {
  const constraints = await rowsOf<{ drop: string; add: string }>(
    tx,
    sql`select format('alter table %I drop constraint %I', relname, conname) as drop,
        format('alter table %I add constraint %I %s', relname, conname, pg_get_constraintdef(c.oid)) as add
      from pg_constraint c join pg_class t on t.oid = conrelid
      where contype in ('f', 'c') and relnamespace = 'public'::regnamespace and relname in ${tables}`,
  );
  for (const { drop } of constraints) await tx.execute(sql.raw(drop));
  const result = await load();
  for (const { add } of constraints) await tx.execute(sql.raw(add));
  return result;
}

/** Loads a backup into an empty database, all or nothing, and returns the number of rows. */
export function loadDatabase(database: Driver, path: string, header: BackupHeader): Promise<number> {
  return database.transaction(async (tx) => {
    const [target] = await rowsOf<{ used: boolean }>(
      tx,
      sql`select to_regclass('public.tenants') is not null as used`,
    );
    if (target?.used) {
      throw new Error(
        'The database already holds Doorward data, and a restore never overwrites. ' +
          'Point DOORWARD_DATA_DIR at a new folder, or DATABASE_URL at an empty database.',
      );
    }
    await applyMigrations(tx, header.schema);
    const tables = tablesAfter(header.schema).map(({ name }) => name);
    const rowCount = await withoutConstraints(tx, tables, () => loadRows(tx, path));
    await applyMigrations(tx);
    await tx.execute(sql`analyze`);
    return rowCount;
  });
}
