import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@/lib/core/errors';
import { codeOf } from '../errors';
import { type Env, isInside } from '../folders';
import { realPath, realPlace, statOf, within } from './disk';
import { listNamed } from './named';
import { openName } from './open';
import { isAsMarked, marksOf } from './ownership';
import {
  type CallKey,
  type Entry,
  type Label,
  type OpenCheckpoint,
  recordPath,
  type Unsaved,
  writeRecord,
} from './records';
import { openStore } from './store';
import { isCommitted, isRebuilt, type Workspace } from './workspace';

/** What a call is seen to do, as absolute paths with globs expanded. A folder stands for all in it. */
export interface Effects {
  /** Files that it creates, overwrites or edits, and folders that it creates. */
  writes?: string[];
  /** What it deletes or moves away. */
  deletes?: string[];
  /** Where it moves things to. They stay a person's. */
  movesTo?: string[];
  /** Real paths of files that it may change or only read. They are saved, and count as neither. */
  mentions?: string[];
}

export interface Taken {
  /** Absent if no checkpoint could be written. */
  id?: string;
  /** What it holds. */
  files: number;
  bytes: number;
  /** What neither it nor git can bring back. `named` if the call is seen to overwrite or delete it. */
  unsaved: { path: string; why: Unsaved; named: boolean }[];
  failure?: string;
}

export const newId = () => randomBytes(4).toString('hex');

/** A write goes through a link at its end, or replaces it. */
const bothEnds = (paths: string[] = []) => paths.flatMap((path) => [realPlace(path), realPath(path)]);

function record(workspace: Workspace, key: CallKey, named: string[], effects: Effects, deadline: number) {
  const { env, root, at, changes } = workspace;
  const store = openStore(env, root, deadline);
  const entries = new Map<string, Entry | undefined>();
  const unsaved: Taken['unsaved'] = [];
  const unlisted: string[] = [];
  const listed: string[] = [];
  const save = (path: string) => entries.has(path) || entries.set(path, store.save(path));

  // In order of need, for when time runs out. Git gives back neither a file's exact mode nor its line ends,
  // so even committed files are saved if they are named.
  const namedPaths = named.flatMap((top) => {
    const { paths, leftOut, unreadable, isWhole } = listNamed(workspace, top, deadline);
    if (!isWhole) unsaved.push({ path: top, why: 'out of time', named: true });
    else if (unreadable.length === 0) listed.push(top);
    for (const path of unreadable) unsaved.push({ path, why: 'unreadable', named: true });
    for (const path of leftOut) unlisted.push(path);
    return paths;
  });
  for (const path of namedPaths) if (!isCommitted(workspace, path)) save(path);
  for (const path of [...changes.keys(), ...namedPaths, ...workspace.folders, ...(effects.mentions ?? [])])
    save(path);
  for (const path of entries.keys()) if (path !== root && isInside(root, path)) save(dirname(path));
  store.close();

  const tops = new Set(named);
  const marks = marksOf(env, key.session);
  const own: string[] = [];
  const held = { files: 0, bytes: 0 };
  for (const [path, entry] of entries) {
    const isClean = isCommitted(workspace, path);
    if (isClean || isAsMarked(marks, path, entry) || (!entry && !changes.has(path))) own.push(path);
    if (entry?.kind !== 'file') continue;
    if (!entry.unsaved) [held.files, held.bytes] = [held.files + 1, held.bytes + entry.size];
    else if (!isClean && statOf(path)?.isFile())
      unsaved.push({ path, why: entry.unsaved, named: within(tops, path) });
  }
  const checkpoint: OpenCheckpoint = {
    ...{ ...key, id: newId(), at, root, listed, unlisted, named, own },
    unseen: [...workspace.unseen],
    only: workspace.only && [...workspace.only],
    heads: Object.fromEntries(workspace.heads),
    entries: Object.fromEntries([...entries].map(([path, entry]) => [path, entry ?? null])),
    writes: bothEnds(effects.writes),
    movesTo: bothEnds(effects.movesTo),
  };
  writeRecord(env, 'open', openName(key), checkpoint);
  return { id: checkpoint.id, ...held, unsaved };
}

/** The topmost folder that writing `path` would create, or else the path. */
const firstMissing = (path: string): string => (statOf(dirname(path)) ? path : firstMissing(dirname(path)));

/**
 * Saves what git cannot give back, before a call. It never throws. Taken again for the same call, it
 * replaces the first. Follow it with `keepCheckpoint` if the call may run, else with `dropCheckpoint`.
 */
export function takeCheckpoint(
  workspace: Workspace,
  key: CallKey,
  effects: Effects,
  deadline: number,
): Taken {
  const { writes = [], deletes = [], movesTo = [] } = effects;
  const places = [...bothEnds([...writes, ...movesTo]).map(firstMissing), ...deletes.map(realPlace)];
  const named = [...new Set(places)].filter((path) => !/^\/(?:dev|proc|sys)(?:\/|$)/.test(path));
  try {
    return record(workspace, key, named, effects, deadline);
  } catch (error) {
    const isFull = ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '');
    const isAtStake = (path: string) => {
      const stats = statOf(path);
      return stats?.isDirectory() ? !isRebuilt(workspace, path) : stats && !isCommitted(workspace, path);
    };
    const unsaved = named.filter(isAtStake).map((path) => ({ path, why: 'no room' as const, named: true }));
    return { files: 0, bytes: 0, unsaved, failure: isFull ? 'The disk is full.' : messageOf(error) };
  }
}

/** The call may run: from now on `doorward undo` knows its checkpoint, even if no hook tells of its end. */
export function keepCheckpoint(env: Env, key: CallKey, label: Label): void {
  try {
    if (statOf(recordPath(env, 'open', openName(key)))) writeRecord(env, 'labels', openName(key), label);
  } catch {
    // The hook after the call brings the label again.
  }
}

export function dropCheckpoint(env: Env, key: CallKey): void {
  for (const shelf of ['open', 'labels'] as const) {
    const path = recordPath(env, shelf, openName(key));
    if (statOf(path)) rmSync(path, { force: true });
  }
}
