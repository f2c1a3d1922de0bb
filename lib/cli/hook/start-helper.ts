import { mkdirSync } from 'node:fs';
import type { Env } from '../folders';

/** Node reads these once, as it starts, so a helper serves only callers that agree with it on them. */
const READ_AT_START = [
  'NODE_EXTRA_CA_CERTS',
  'NODE_TLS_REJECT_UNAUTHORIZED',
  'NODE_USE_SYSTEM_CA',
  'NODE_USE_ENV_PROXY',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
];

export const processSettings = (env: Env): Env =>
  Object.fromEntries(READ_AT_START.map((name) => [name, env[name]]));

/** When the helper took up this call, if it then died on it. */
export const helperBegan = (env: Env): number | undefined => Number(env.DOORWARD_HOOK_BEGAN) || undefined;

/** Starts a resident helper in the folder where `bin/via-helper.sh` found none. It inherits no secret. */
export function startHelper(folder: string): void {
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const env = processSettings(process.env) as NodeJS.ProcessEnv;
    const args = [String(process.argv[1]), 'hook', 'helper'];
    spawn(process.execPath, args, { cwd: folder, env, detached: true, stdio: 'ignore' })
      .on('error', () => undefined)
      .unref();
  } catch {
    // Hooks work without it, and the next one tries again.
  }
}
