import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** The caller's variables. One process may serve many callers, so nothing here reads its own. */
export type Environment = Record<string, string | undefined>;

export const homeOf = (env: Environment) => env.HOME || env.USERPROFILE || homedir();

export function stateFolderOf(env: Environment): string {
  const chosen = env.XDG_STATE_HOME;
  return join(chosen && isAbsolute(chosen) ? chosen : join(homeOf(env), '.local', 'state'), 'doorward');
}

export const storeFolder = (env: Environment) => join(stateFolderOf(env), 'checkpoints');

export interface Limits {
  keepMs: number;
  storeBytes: number;
  fileBytes: number;
}

export function limitsOf(env: Environment): Limits {
  function setting(name: string, fallback: number): number {
    const value = Number(env[name]?.trim() || fallback);
    if (value > 0) return value;
    throw new Error(`${name} must be a number above 0, not "${env[name]}".`);
  }
  return {
    keepMs: setting('DOORWARD_CHECKPOINT_DAYS', 7) * 86_400_000,
    storeBytes: setting('DOORWARD_CHECKPOINT_STORE_MB', 2048) * 2 ** 20,
    fileBytes: setting('DOORWARD_CHECKPOINT_FILE_MB', 100) * 2 ** 20,
  };
}
