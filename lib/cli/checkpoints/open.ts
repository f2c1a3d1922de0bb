import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../folders';
import { nameFor } from '../hook/state';
import { storeFolder } from './settings';

// Hooks ask this before they load the rest, which a read-only call does not need.

export const openName = ({ session, call }: { session: string; call: string }) =>
  `${nameFor(session)}-${nameFor(call)}`;

/** Whether a checkpoint waits for the end of this call or, with none given, of any in the session. */
export function hasOpenCheckpoint(env: Env, session: string, call?: string): boolean {
  const start = call === undefined ? nameFor(session) : openName({ session, call });
  try {
    return readdirSync(join(storeFolder(env), 'open')).some((name) => name.startsWith(start));
  } catch {
    return false;
  }
}
