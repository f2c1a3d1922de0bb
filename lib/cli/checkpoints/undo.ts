import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '@/lib/core/errors';
import { codeOf } from '../errors';
import type { Env } from '../folders';
import { onDisk, realPath, statOf } from './disk';
import { withCommittedFiles } from './from-git';
import { type Change, type Checkpoint, type Entry, isSame, readRecord, writeRecord } from './records';
import { closeCheckpoint } from './settle';
import { draftPath, openStore, readContent, type Store } from './store';
import { newId } from './take';

/** One path, from what lies there now to what lay there before. */
export interface Step {
  path: string;
  now?: Entry;
  wanted?: Entry;
  named: boolean;
  /** Why it is left as it is. */
  obstacle?: { why: string; canForce: boolean };
}

export interface Plan {
  checkpoints: Checkpoint[];
  steps: Step[];
}

const NO_DEADLINE = Number.POSITIVE_INFINITY;
const CHANGED_SINCE = { why: 'it has changed since', canForce: true };

function whyLost(store: Store, entry: Entry | undefined): string | undefined {
  if (entry?.kind === 'committed') return 'git no longer holds it';
  if (entry?.kind !== 'file' || (entry.hash && store.has(entry.hash))) return undefined;
  return entry.unsaved ? `it was not saved (${entry.unsaved})` : 'its saved copy is gone';
}

/** What it takes to give back the files as they were before `checkpoints`, which come oldest first. */
export async function planUndo(env: Env, checkpoints: Checkpoint[], force: boolean): Promise<Plan> {
  const store = openStore(env, checkpoints[0]?.root ?? '', NO_DEADLINE);
  // From here on, making room in the store spares what this undo needs.
  for (const { changes } of checkpoints) for (const { before } of changes) whyLost(store, before);
  const spans = new Map<string, Change & { isBroken?: boolean }>();
  for (const { changes } of checkpoints) {
    for (const change of await withCommittedFiles(env, store, changes)) {
      const earlier = spans.get(change.path);
      const isBroken = earlier && (earlier.isBroken || !isSame(earlier.after, change.before));
      const named = change.named && earlier?.named !== false;
      spans.set(change.path, { ...(earlier ?? change), after: change.after, named, isBroken });
    }
  }

  const steps: Step[] = [];
  for (const { path, before, after, named, isBroken } of spans.values()) {
    const now = store.save(path);
    if (isSame(now, before)) continue;
    // A kill may have stopped an earlier undo between removing a thing and putting another kind in its place.
    const isHalfWay = !now && (before?.kind === 'folder') !== (after?.kind === 'folder');
    const isOnlyFolders = now?.kind === 'folder' && before?.kind === 'folder';
    const hasChanged = isBroken || !(isSame(now, after) || isHalfWay || isOnlyFolders);
    const lost = whyLost(store, before);
    const unsaved = now?.kind === 'file' && now.unsaved;
    let obstacle: Step['obstacle'];
    if (lost) obstacle = { why: lost, canForce: false };
    else if (hasChanged && !force) obstacle = CHANGED_SINCE;
    else if (unsaved && !force)
      obstacle = { why: `what is there cannot be saved (${unsaved})`, canForce: true };
    steps.push({ path, now, wanted: before, named, obstacle });
  }
  store.close();
  return { checkpoints, steps: steps.sort((one, other) => (one.path < other.path ? -1 : 1)) };
}

/** Made whole elsewhere and then renamed, so that a kill leaves the old file or the new. */
function putInPlace(env: Env, path: string, make: (draft: string | Buffer) => void): void {
  function through(draft: string | Buffer): void {
    try {
      make(draft);
      fs.renameSync(draft, onDisk(path));
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }
  try {
    through(draftPath(env));
  } catch (error) {
    if (!['EXDEV', 'ENOSPC'].includes(codeOf(error) ?? '')) throw error;
    through(onDisk(join(dirname(path), `.doorward-${newId()}.tmp`)));
  }
}

function restore(env: Env, path: string, wanted: Entry): void {
  if (realPath(dirname(path)) !== dirname(path)) throw new Error('a link has taken the place of its folder');
  fs.mkdirSync(onDisk(dirname(path)), { recursive: true });
  if (wanted.kind === 'folder') fs.mkdirSync(onDisk(path), { recursive: true, mode: 0o700 });
  if (wanted.kind === 'link') putInPlace(env, path, (draft) => fs.symlinkSync(onDisk(wanted.target), draft));
  if (wanted.kind !== 'file') return;
  const content = readContent(env, `${wanted.hash}`);
  if (!content) throw new Error('its saved copy is damaged');
  putInPlace(env, path, (draft) => {
    fs.writeFileSync(draft, content, { mode: 0o600, flush: true });
    fs.chmodSync(draft, wanted.mode);
  });
}

function clear({ path, now, wanted }: Step): void {
  if (!now || (wanted && (wanted.kind === 'folder') === (now.kind === 'folder'))) return;
  if (now.kind !== 'folder') fs.unlinkSync(onDisk(path));
  else if (fs.readdirSync(onDisk(path)).length === 0) fs.rmdirSync(onDisk(path));
  else if (wanted) throw new Error('a folder with other files has taken its place');
}

function markUndone(env: Env, checkpoint: Checkpoint, at: number): void {
  closeCheckpoint(env, { ...checkpoint, undone_at: at });
  for (const id of checkpoint.undoes ?? []) {
    const redone = readRecord<Checkpoint>(env, 'calls', id);
    if (redone) writeRecord(env, 'calls', id, { ...redone, undone_at: undefined });
  }
}

/** Takes the plan's steps, after a checkpoint of its own. Those that fail get their `obstacle`. */
export function carryOut(env: Env, { checkpoints, steps }: Plan): Checkpoint {
  const [id, at, root] = [newId(), Date.now(), checkpoints[0]?.root ?? ''];
  const store = openStore(env, root, NO_DEADLINE);
  const free = () => steps.filter(({ obstacle }) => !obstacle);
  // The person may have saved a file while the question stood.
  for (const step of free()) if (!isSame(store.look(step.path), step.now)) step.obstacle = CHANGED_SINCE;

  function record(): Checkpoint {
    const changes = free().map(({ path, now, wanted }) => ({
      path,
      before: now,
      after: wanted,
      named: true,
    }));
    const undoes = checkpoints.map((checkpoint) => checkpoint.id);
    const own = { id, session: 'undo', call: id, root, at, ended_at: Date.now(), undoes, changes };
    closeCheckpoint(env, own);
    return own;
  }
  function each(some: Step[], act: (step: Step) => void): void {
    for (const step of some) {
      try {
        act(step);
      } catch (error) {
        const why = codeOf(error) === 'ENOSPC' ? 'the disk is full' : messageOf(error);
        step.obstacle = { why, canForce: false };
      }
    }
  }

  record();
  const earlierObstacles = steps.length - free().length;
  each(
    free(),
    ({ path, now }) =>
      now?.kind === 'folder' && (now.mode & 0o700) !== 0o700 && fs.chmodSync(onDisk(path), now.mode | 0o700),
  );
  each(free().reverse(), clear);
  each(free(), ({ path, wanted }) => wanted && restore(env, path, wanted));
  each(free().reverse(), ({ path, wanted }) => {
    if (wanted?.kind === 'folder' && statOf(path)?.isDirectory()) fs.chmodSync(onDisk(path), wanted.mode);
  });
  // While another try could do more, the call stays the one that `doorward undo` means.
  const hasFailed = steps.length - free().length > earlierObstacles;
  if (!hasFailed && !steps.some(({ obstacle }) => obstacle?.canForce))
    for (const checkpoint of checkpoints) markUndone(env, checkpoint, at);
  return record();
}
