import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readCache, writePrivate } from '../files';
import type { Env } from '../folders';
import { storeFolder } from './settings';
import type { Committed } from './workspace';

export type Unsaved = 'too large' | 'no room' | 'out of time' | 'unreadable';

export interface FileEntry {
  kind: 'file';
  mode: number;
  size: number;
  /** Changes whenever the file does. */
  stamp: string;
  /** Names the content in the store. */
  hash?: string;
  unsaved?: Unsaved;
}

/** What lies at a path. */
export type Entry =
  | FileEntry
  | { kind: 'link'; target: string }
  | { kind: 'folder'; mode: number }
  | { kind: 'committed'; committed: Committed; mode?: number };

/** One tool call of one agent session. */
export interface CallKey {
  session: string;
  call: string;
}

/** What the hook learns of a call once it may run. */
export interface Label {
  request_id: string;
  /** The call in a line, masked. */
  text: string;
  client?: string;
  /** The request waits in the spool, under this id. */
  offline?: boolean;
  /** The folder of the agent's key, where the record of an undo waits for upload. */
  key_folder?: string;
}

/** The files before a call that has not been seen to end. */
export interface OpenCheckpoint extends CallKey {
  id: string;
  at: number;
  root: string;
  heads: Record<string, string | null>;
  unseen: string[];
  /** The only files that the call can change, if the rest was not looked at. */
  only?: string[];
  /** Null where nothing lay. */
  entries: Record<string, Entry | null>;
  /** Named paths whose whole content is in `entries`. */
  listed: string[];
  /** The dependency and build folders in them, which are left out. */
  unlisted: string[];
  named: string[];
  writes: string[];
  movesTo: string[];
  /** Paths that held nobody's work but the agent's. */
  own: string[];
}

export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
  /** Whether the call was seen to touch it. */
  named: boolean;
  /** A person's work that was in no commit is gone from here: deleted, emptied or mostly replaced. */
  destroyed?: boolean;
}

/** What changed during a call, or an undo. */
export interface Checkpoint extends CallKey, Partial<Label> {
  id: string;
  root: string;
  at: number;
  ended_at: number;
  /** No hook told of the call's end, so the changes run up to when they were looked for. */
  late?: boolean;
  /** The commit that was checked out, if the call left another. */
  left_commit?: string;
  changes: Change[];
  /** The checkpoints that this undo took back. */
  undoes?: string[];
  undone_at?: number;
}

export const hashOf = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');

export const nameOf = (...parts: string[]) => hashOf(JSON.stringify(parts)).slice(0, 24);

type Shelf = 'open' | 'labels' | 'calls' | 'stamps' | 'own';

export const recordPath = (env: Env, shelf: Shelf, name: string) =>
  join(storeFolder(env), shelf, `${name}.json`);

export const readRecord = <T>(env: Env, shelf: Shelf, name: string) =>
  readCache<T>(recordPath(env, shelf, name));

export const writeRecord = (env: Env, shelf: Shelf, name: string, record: unknown) =>
  writePrivate(recordPath(env, shelf, name), JSON.stringify(record));

export function namesOn(env: Env, shelf: Shelf): string[] {
  try {
    const files = readdirSync(join(storeFolder(env), shelf));
    return files.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -'.json'.length));
  } catch {
    return [];
  }
}

/** Oldest first. */
export const allCheckpoints = (env: Env): Checkpoint[] =>
  namesOn(env, 'calls')
    .flatMap((name) => readRecord<Checkpoint>(env, 'calls', name) ?? [])
    .filter(({ changes }) => Array.isArray(changes))
    .sort((one, other) => one.at - other.at);

export function isSame(one: Entry | undefined, other: Entry | undefined): boolean {
  if (!one || !other) return one === other;
  if (one.kind === 'link') return other.kind === 'link' && one.target === other.target;
  if (one.kind === 'folder') return other.kind === 'folder' && one.mode === other.mode;
  if (one.kind !== 'file' || other.kind !== 'file' || one.mode !== other.mode) return false;
  return one.hash && other.hash ? one.hash === other.hash : one.stamp === other.stamp;
}
