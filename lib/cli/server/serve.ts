import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { setStopping } from '@/lib/db/events';
import { needsSetup, setupToken } from '@/lib/gateway/access/first-run';
import { enableSideThreads } from '@/lib/gateway/side-thread/pool';
import { lanUrls } from '@/lib/net/lan';
import { log } from '@/lib/runtime/log';
import { dataDir, host, packageRoot, port, publicUrl, setting, VERSION } from '@/lib/runtime/settings';
import { boot } from '@/lib/server/boot';
import { fastListenerFor } from '@/lib/server/fast-path';
import { parseCommand, wholeNumber } from '../args';
import { print } from '../terminal';
import { serveOwnerJobs } from './owner-channel';
import { loadWebApp } from './web';

const DRAIN_MS = 10_000;
/** Longer than the idle time of common proxies and clients, so that they close first and lose no call. */
const KEEP_ALIVE_MS = 75_000;

async function listen(server: Server): Promise<void> {
  try {
    await once(server.listen({ host: host(), port: port(), backlog: 4096 }), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new Error(`Port ${port()} on ${host()} is in use. Choose another with --port or PORT.`);
  }
  process.env.PORT = String((server.address() as AddressInfo).port);
}

async function greet(): Promise<void> {
  const lines = [`Doorward ${VERSION} is ready at ${publicUrl()}`];
  for (const url of lanUrls()) lines.push(`On this network: ${url}`);
  lines.push(setting('DATABASE_URL') ? 'Data: the Postgres server in DATABASE_URL' : `Data: ${dataDir()}`);
  if (await needsSetup()) {
    lines.push(
      '',
      'Make the first admin with this one-time link:',
      `${publicUrl()}/setup?token=${setupToken()}`,
    );
  }
  print(lines.join('\n'));
}

async function drain(server: Server, stopWorker: () => Promise<void>): Promise<void> {
  setStopping(true);
  const closed = new Promise((resolve) => server.close(resolve));
  const sweeper = setInterval(() => server.closeIdleConnections(), 50);
  await Promise.race([Promise.all([closed, stopWorker()]), sleep(DRAIN_MS)]);
  clearInterval(sweeper);
  server.closeAllConnections();
}

const starting: RequestListener = (_request, response) => {
  const problem = {
    title: 'Service Unavailable',
    status: 503,
    code: 'starting',
    detail: 'Doorward is starting.',
  };
  response.writeHead(503, { 'content-type': 'application/problem+json', 'retry-after': '1' });
  response.end(JSON.stringify(problem));
};

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, { host: { type: 'string' }, port: { type: 'string' } });
  if (values.host) process.env.DOORWARD_HOST = values.host;
  if (values.port) process.env.PORT = String(wholeNumber('--port', values.port, 0, 65_535));
  process.umask(0o077);
  // On a machine with much memory, V8 would let the heap grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=50');

  // The handlers stay, because npm passes on the interrupt that the terminal has already sent.
  const stopRequested = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  enableSideThreads(join(packageRoot(), 'dist', 'side-thread.cjs'));
  const { stopWorker, closeGateway } = await boot();
  let handle = starting;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    handle(request, response),
  );
  try {
    await listen(server);
    const web = await loadWebApp(host(), port());
    handle = (request, response) => (fastListenerFor(request) ?? web)(request, response);
  } catch (error) {
    server.close().closeAllConnections();
    await stopWorker();
    await closeGateway();
    throw error;
  }
  serveOwnerJobs();
  await greet();

  log.info('Stopping', { signal: await stopRequested });
  await drain(server, stopWorker);
  await closeGateway();
  // Next.js keeps timers of its own.
  process.exit(0);
}
