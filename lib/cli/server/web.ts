import { existsSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { format, stripVTControlCharacters } from 'node:util';
import { maskText } from '@/lib/masking';
import { log } from '@/lib/runtime/log';
import { dataDir, packageRoot } from '@/lib/runtime/settings';

type StartServer = {
  getRequestHandlers(options: object): Promise<{ requestHandler: RequestListener }>;
};

/** Next.js and other libraries write to the console, and the log must stay one JSON object a line. */
function logConsoleAsJson(): void {
  const textOf = (parts: unknown[]) => maskText(stripVTControlCharacters(format(...parts)).trim());
  // All that comes this way is Next.js's start-up chatter.
  console.log = () => undefined;
  console.warn = (...parts) => log.warn(textOf(parts));
  console.error = (...parts) => log.error(textOf(parts));
}

/**
 * Loads the built Next.js app as a request handler. Its own `server.js` would also take the socket and the
 * signals, and we need both in order to drain.
 */
export async function loadWebApp(hostname: string, port: number): Promise<RequestListener> {
  const dir = join(packageRoot(), 'dist', 'web');
  const manifest = join(dir, '.next', 'required-server-files.json');
  if (!existsSync(manifest))
    throw new Error(`The console is not built. Run "npm run build" in ${packageRoot()}.`);
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(JSON.parse(readFileSync(manifest, 'utf8')).config),
  });
  // Meant for some other app in this shell: next-auth would move every sign-in to that address.
  for (const name of ['AUTH_URL', 'NEXTAUTH_URL']) delete process.env[name];
  // Next.js finds its files from the working folder, so a relative data folder is pinned down before that moves.
  process.env.DOORWARD_DATA_DIR = dataDir();
  process.chdir(dir);
  logConsoleAsJson();
  const load = createRequire(join(dir, 'server.js'));
  load('next');
  const { getRequestHandlers } = load('next/dist/server/lib/start-server') as StartServer;
  const { requestHandler } = await getRequestHandlers({ dir, port, hostname, isDev: false });
  return requestHandler;
}
