import { join } from 'node:path';
import { type Env, stateFolder } from '../folders';

export const storeFolder = (env: Env) => join(stateFolder(env), 'checkpoints');

export interface Limits {
  keepMs: number;
  storeBytes: number;
  fileBytes: number;
}

export function limitsOf(env: Env): Limits {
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
