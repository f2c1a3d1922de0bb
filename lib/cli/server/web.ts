import { existsSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { format, stripVTControlCharacters } from 'node:util';
import type next from 'next';
import { maskText } from '@/lib/masking';
import { log } from '@/lib/runtime/log';
import { dataDir, packageRoot } from '@/lib/runtime/settings';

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
  if (!existsSync(dir)) throw new Error(`The console is not built. Run "npm run build" in ${packageRoot()}.`);
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
  // Meant for some other app in this shell: next-auth would move every sign-in to that address.
  for (const name of ['AUTH_URL', 'NEXTAUTH_URL']) delete process.env[name];
  // Next.js finds its files from the working folder, so a relative data folder is pinned down before that moves.
  process.env.DOORWARD_DATA_DIR = dataDir();
  process.chdir(dir);
  logConsoleAsJson();
  const createApp: typeof next = createRequire(join(dir, 'package.json'))('next');
  // Given no server, Next.js would take over this one's upgrade requests, and leave those that it has no use for open.
  const app = createApp({ dir, hostname, port, httpServer: createServer() });
  await app.prepare();
  return app.getRequestHandler();
}
