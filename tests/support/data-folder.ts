import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root, scratchFolder } from './scratch';

/** A database that is made once for these inputs, and kept between runs. Making takes seconds; copying does not. */
async function template(inputs, make) {
  const hash = createHash('sha256');
  for (const input of ['node_modules/@electric-sql/pglite/package.json', ...inputs])
    hash.update(readFileSync(join(root, input)));
  const path = join(root, 'node_modules/.cache', `doorward-pglite-${hash.digest('hex').slice(0, 16)}`);
  if (!existsSync(path)) {
    const draft = `${path}.${process.pid}`;
    mkdirSync(draft, { recursive: true });
    try {
      await make(draft, (await import('@electric-sql/pglite')).PGlite);
      if (!existsSync(path)) renameSync(draft, path);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return path;
}

const emptyTemplate = () => template([], async (path, PGlite) => (await PGlite.create(path)).close());

function migratedTemplate() {
  const migrations = readdirSync(join(root, 'drizzle')).filter((name) => name.endsWith('.sql'));
  return template(
    migrations.map((name) => `drizzle/${name}`),
    async (path, PGlite) => {
      const { drizzle } = await import('drizzle-orm/pglite');
      const { applyMigrations } = await import('@/lib/db/migrate');
      cpSync(await emptyTemplate(), path, { recursive: true });
      const client = await PGlite.create(path);
      await drizzle(client).transaction((tx) => applyMigrations(tx));
      await client.close();
    },
  );
}

function dataFolderFrom(database) {
  const folder = scratchFolder('data');
  cpSync(database, join(folder, 'postgres'), { recursive: true });
  return folder;
}

/** A data folder whose embedded database is initialised but empty. */
export const emptyDataFolder = async () => dataFolderFrom(await emptyTemplate());

/** A data folder whose embedded database has today's tables and no rows. */
export const migratedDataFolder = async () => dataFolderFrom(await migratedTemplate());
