// The whole API in the test's own process, on a real socket and a real database, with no build.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { driver } from '@/lib/db/driver';
import { openGateway } from '@/lib/gateway/lifecycle';
import { startDueWork } from '@/lib/gateway/tasks/due-work';
import { singleton } from '@/lib/runtime/singleton';
import { fastListenerFor } from '@/lib/server/fast-path';
import { ADMIN_SETTINGS, createTenant } from './api';
import { migratedDataFolder } from './data-folder';
import { newDatabase } from './postgres-server';
import { handleRoute } from './route-files';
import { scratchFolder } from './scratch';

export * from './api';

async function respond(incoming, outgoing) {
  const direct = fastListenerFor(incoming);
  if (direct) return direct(incoming, outgoing);
  const gone = new AbortController();
  outgoing.on('close', () => outgoing.writableFinished || gone.abort());
  const request = new Request(`http://${incoming.headers.host}${incoming.url}`, {
    method: incoming.method,
    headers: incoming.headers,
    body: ['GET', 'HEAD'].includes(incoming.method) ? undefined : Readable.toWeb(incoming),
    duplex: 'half',
    signal: gone.signal,
  });
  const handle = incoming.url.startsWith('/api/auth/')
    ? (await import('@/app/api/auth/[...nextauth]/route')).GET
    : handleRoute;
  const response = await handle(request);
  outgoing.writeHead(response.status, [...response.headers].flat());
  await pipeline(response.body ?? [], outgoing).catch(() => undefined);
}

async function start() {
  const server = process.env.TEST_DATABASE_URL;
  const http = createServer({ keepAliveTimeout: 120_000 }, respond).unref();
  await once(http.listen(0, '127.0.0.1'), 'listening');
  Object.assign(process.env, ADMIN_SETTINGS, {
    DATABASE_URL: server ? await newDatabase(server) : '',
    DOORWARD_DATA_DIR: server ? scratchFolder('data') : await migratedDataFolder(),
    DOORWARD_URL: '',
    PORT: String(http.address().port),
  });
  await openGateway();
  return { url: `http://localhost:${http.address().port}` };
}

/** Started once for all test files. It uses the Postgres server in TEST_DATABASE_URL, else the embedded one. */
export const app = () => singleton('test-app', start);

export const newTenant = async () => createTenant((await app()).url);

/** Nothing runs in the background here: this expires what is overdue and runs the tasks due by `asOf`. */
export async function runDueWork(asOf = new Date()) {
  await Promise.all(await startDueWork(asOf));
}

/** SQL as the database's owner, past row-level security. */
export const ownerQuery = (text, params) => driver().query(text, params);

/** The names of the tables in which this text occurs, in any column and any tenant. */
export async function tablesContaining(text) {
  const found = [];
  for (const { tablename } of await ownerQuery(
    `select tablename from pg_tables where schemaname = 'public'`,
  )) {
    const hits = await ownerQuery(
      `select 1 from "${tablename}" t where strpos(lower(t::text), lower($1)) > 0 limit 1`,
      [text],
    );
    if (hits.length > 0) found.push(tablename);
  }
  return found;
}
