import { readFileSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';

export type Env = Record<string, string | undefined>;

/** `node:os` is loaded only where the environment is silent: the hook pays for every module. */
export const homeFolder = (env: Env = process.env): string =>
  env.HOME || env.USERPROFILE || (require('node:os') as typeof import('node:os')).homedir();

function xdg(env: Env, variable: string, ...fallback: string[]): string {
  const value = env[variable];
  return value && isAbsolute(value) ? value : join(homeFolder(env), ...fallback);
}

export const configHome = (env: Env) => xdg(env, 'XDG_CONFIG_HOME', '.config');

/** Keys and the user's own policy. */
export const configFolder = (env: Env = process.env) => join(configHome(env), 'doorward');

/** Records that wait for upload, the cached policy and notes on agent sessions. */
export const stateFolder = (env: Env = process.env) =>
  join(xdg(env, 'XDG_STATE_HOME', '.local', 'state'), 'doorward');

export const lghConfigFolder = (env: Env) => join(configHome(env), 'lgh');

/** Where the package is installed. `bin/doorward.js` sets it. */
export const packageRoot = () => process.env.DOORWARD_PACKAGE_ROOT ?? process.cwd();

export const packageVersion = (): string =>
  JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')).version;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
