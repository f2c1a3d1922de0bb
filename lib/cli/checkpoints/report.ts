import { DEFAULT_URL, keyText, serverUrl } from '../connection';
import { type Connection, readCredentials } from '../credentials';
import type { Env } from '../folders';
import { spoolUndo, uploadSpool } from '../hook/spool';
import { keyFolder } from '../hook/state';
import { print } from '../terminal';
import type { Checkpoint } from './records';

function keysOn(env: Env): Connection[] {
  const { DOORWARD_URL: url, DOORWARD_TOKEN: token } = env;
  const stored = readCredentials(env).agents.map((key) => (url ? { ...key, url: serverUrl(url) } : key));
  return token
    ? [{ url: serverUrl(url || stored[0]?.url || DEFAULT_URL), token: keyText(token) }, ...stored]
    : stored;
}

/** Leaves word of an undo with the records of the agent whose call it was, and uploads them if it can. */
export async function reportUndo(env: Env, checkpoints: Checkpoint[], undo: Checkpoint): Promise<void> {
  const restored = new Set(undo.changes.map(({ path }) => path));
  const folders = new Set<string>();
  for (const { request_id, offline, key_folder, changes } of checkpoints) {
    const paths = changes.filter(({ path }) => restored.has(path)).length;
    if (!request_id || !key_folder || paths === 0) continue;
    const call = offline ? { offline_id: request_id } : { request_id };
    spoolUndo(key_folder, { ...call, id: undo.id, at: new Date(undo.at).toISOString(), paths });
    folders.add(key_folder);
  }
  try {
    for (const key of keysOn(env)) {
      const folder = keyFolder(env, key.token);
      if (folders.has(folder)) await uploadSpool(key, folder);
      folders.delete(folder);
    }
  } catch {
    // It waits on disk, and the agent's next hook uploads it.
  }
  if (folders.size > 0) print("The server will hear of this with the agent's next call.");
}
