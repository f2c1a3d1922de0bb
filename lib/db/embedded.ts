import { AsyncLocalStorage } from 'node:async_hooks';
import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@/lib/core/errors';
import { FolderInUse, lockFolder } from '@/lib/runtime/folder-lock';
import { log } from '@/lib/runtime/log';
import type { Driver } from './driver';
import { openSession } from './embedded-session';
import { diskFull } from './faults';

const MIB = 1024 * 1024;
const CHECKPOINT_MS = 60_000;
const CHECKPOINTS_PER_VACUUM = 10;
/** Recovery writes a new 16 MiB segment of the log, and would only crash again without room for it. */
const RECOVERY_BYTES = 32 * MIB;
/** A first start makes a whole database. */
const START_BYTES = 64 * MIB;

/** PGlite has no background processes, so nothing else would bound its log or reclaim dead rows. */
export async function tidy(database: Driver, { vacuum }: { vacuum: boolean }): Promise<void> {
  if (vacuum) {
    const tables = await database.query(`select tablename from pg_tables where schemaname = 'public'`);
    for (const { tablename } of tables) {
      await database.query(`vacuum (analyze) "${tablename}"`);
      await new Promise((resolve) => setImmediate(resolve));
    }
  }
  await database.query('checkpoint');
}

function hasRoom(folder: string, bytes = RECOVERY_BYTES): boolean {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize >= bytes;
}

/** Postgres gives no reason when it aborts for want of room, so this looks for itself. */
function explainStart(folder: string, error: unknown): never {
  if (error instanceof FolderInUse || hasRoom(folder, START_BYTES)) throw error;
  throw new Error(
    `The disk that holds ${folder} is full. Free ${START_BYTES / MIB} MB, then start again. (${messageOf(error)})`,
  );
}

export async function openEmbedded(folder: string): Promise<Driver> {
  const unlock = await lockFolder(folder).catch((error) => explainStart(folder, error));
  const path = join(folder, 'postgres');
  let session = await openSession(path).catch((error) => {
    unlock();
    return explainStart(folder, error);
  });
  let recovery: Promise<void> | undefined;

  async function recover(): Promise<void> {
    log.error('Restarting the embedded database', { error: session.crash });
    session = await openSession(path);
  }

  async function liveSession() {
    if (!session.crash) return session;
    if (!hasRoom(folder)) throw session.crash;
    recovery ??= recover().finally(() => {
      recovery = undefined;
    });
    await recovery;
    return session;
  }

  // There is one session, so a transaction that starts another would wait for itself for ever.
  const enclosing = new AsyncLocalStorage<{ open: boolean }>();
  const refuseNesting = () => {
    if (enclosing.getStore()?.open) throw new Error('A query was started from inside another transaction.');
  };

  const database: Driver = {
    embedded: true,
    async transaction(work) {
      refuseNesting();
      const { db } = await liveSession();
      const scope = { open: true };
      return db
        .transaction((tx) => enclosing.run(scope, () => work(tx)))
        .finally(() => {
          scope.open = false;
        });
    },
    async query(text, params) {
      refuseNesting();
      const { client } = await liveSession();
      return (await client.query<Record<string, unknown>>(text, params)).rows;
    },
    async checkRoom() {
      if (!hasRoom(folder)) throw diskFull();
    },
    async close() {
      clearInterval(timer);
      if (!session.crash) await session.client.close();
      unlock();
    },
  };

  let ticks = 0;
  const timer = setInterval(() => {
    tidy(database, { vacuum: ticks++ % CHECKPOINTS_PER_VACUUM === 0 }).catch((error) =>
      log.error('Database maintenance failed', { error }),
    );
  }, CHECKPOINT_MS).unref();
  return database;
}
