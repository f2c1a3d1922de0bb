import { join } from 'node:path';
import { type Env, stateFolder } from '../folders';

/** A short file name for any text: 64-bit FNV-1a, which spares the hook loading `node:crypto`. */
export function nameFor(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}

/** What is kept for one key, so that two projects with different keys share neither policy nor records. */
export const keyFolder = (env: Env, token: string | undefined) =>
  join(stateFolder(env), 'keys', token ? nameFor(token) : 'unconnected');

export const localStateFolder = (env: Env) => join(stateFolder(env), 'local-policy');
