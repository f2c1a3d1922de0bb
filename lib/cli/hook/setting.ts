import { realpathSync } from 'node:fs';
import { type Mode, strictestMode } from '@/lib/core/vocabulary';
import { DEFAULT_URL, keyText, serverUrl } from '../connection';
import { agentKeyFor, type Connection, readCredentials } from '../credentials';
import type { Env } from '../folders';
import type { Caller } from './caller';
import type { HookEvent } from './event';
import { type LocalPolicyState, localPolicyFor } from './local-policy';
import { openNotes, type SessionNotes } from './notes';
import { type OutageNote, outageNoteIn } from './outage';
import { type CachedPolicy, cachedPolicy } from './policy-cache';
import { keyFolder } from './state';

/** All that a hook knows before it calls the server. */
export interface Setting {
  caller: Caller;
  event: HookEvent;
  session: SessionNotes;
  /** Absent when no key is installed for this folder. */
  connection?: Connection & { outage?: OutageNote };
  /** Holds the cached policy and the records that wait for upload. */
  keyFolder: string;
  cached?: CachedPolicy;
  local: LocalPolicyState;
  /** Tells the person at the terminal, once in a session. */
  notify(text: string, subject?: string): void;
}

function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return folder;
  }
}

/** The session's first folder comes first: changing folder sheds neither a key nor a policy. */
function foldersOf(event: HookEvent, session: SessionNotes): string[] {
  const folders = [event.projectFolder, session.turn.folder, event.cwd].flatMap((folder) => folder || []);
  return [...new Set(folders.map(realFolder))];
}

/** A hook that an administrator installed, and the server that they named. */
export interface Managed {
  url?: string;
}

/** No variable chooses the server. Any of the person's keys for it serves a client that they installed later. */
function managedConnection(env: Env, client: string, { url }: Managed): Connection | undefined {
  const keys = readCredentials(env).agents.filter((key) => !key.project && (!url || key.url === url));
  const stored = keys.find((key) => key.client === client) ?? keys[0];
  if (stored) return { url: stored.url, token: stored.token };
  return url && env.DOORWARD_TOKEN ? { url, token: keyText(env.DOORWARD_TOKEN) } : undefined;
}

/** DOORWARD_URL and DOORWARD_TOKEN override what `install-hooks` stored. */
function connectionFor(
  { env, cwd }: Caller,
  { installedFor: client }: HookEvent,
  folders: string[],
  managed: Managed | undefined,
): Connection | undefined {
  if (managed) return managedConnection(env, client, managed);
  const { DOORWARD_URL: url, DOORWARD_TOKEN: token } = env;
  const agents = url && token ? [] : readCredentials(env).agents.filter((key) => key.client === client);
  const stored = agentKeyFor(agents, [...folders, cwd]);
  const key = token || stored?.token;
  return key ? { url: serverUrl(url || stored?.url || DEFAULT_URL), token: keyText(key) } : undefined;
}

export async function settingFor(
  caller: Caller,
  event: HookEvent,
  notices: string[],
  managed?: Managed,
): Promise<Setting> {
  const session = openNotes(caller.env, event);
  const folders = foldersOf(event, session);
  const connection = connectionFor(caller, event, folders, managed);
  if (!session.turn.folder) session.updateTurn({ folder: folders[0] });
  const folder = keyFolder(caller.env, connection?.token);
  const cached = cachedPolicy(folder);
  return {
    caller,
    event,
    session,
    connection: connection && { ...connection, outage: outageNoteIn(folder) },
    keyFolder: folder,
    cached,
    local: await localPolicyFor(caller.env, folders, cached),
    notify(text, subject = text) {
      if (session.firstTime(subject)) notices.push(text);
    },
  };
}

/** The mode as this machine last knew it. A key that it knows nothing of counts as enforced. */
export const modeOf = ({ cached, local }: Pick<Setting, 'cached' | 'local'>): Mode =>
  strictestMode([cached?.mode ?? 'enforce', local.policy?.mode]);
