import { createHash } from 'node:crypto';
import { dirname, join, sep } from 'node:path';
import { type Env, isInside } from '../folders';
import { fieldsOf, onDisk, statOf, within } from './disk';
import { safeGit } from './git';
import { listNamed } from './named';
import { openName } from './open';
import { marksOf, writeMarks } from './ownership';
import { pruneIfDue } from './prune';
import {
  type CallKey,
  type Change,
  type Checkpoint,
  type Entry,
  type FileEntry,
  isSame,
  type Label,
  namesOn,
  type OpenCheckpoint,
  readRecord,
  writeRecord,
} from './records';
import { openStore, readContent } from './store';
import { dropCheckpoint } from './take';
import { type Committed, committedAs, readWorkspace, type Workspace } from './workspace';

const SETTLE_MS = 5_000;
const COMPARED_BYTES = 1 << 20;
const FOLDER_MODE = 0o755;
/** Files are dated by a coarser clock than ours. */
const CLOCK_SLACK_MS = 10;

const bornAt = (path: string) => statOf(path)?.birthtimeMs ?? 0;

/** What the commits of before the call hold, for each path that may differ from them now. */
async function committedBefore(open: OpenCheckpoint, now: Workspace, deadline: number) {
  const files = new Map([...now.changes].map(([path, { committed }]) => [path, committed]));
  const unknown = new Set<string>();
  for (const [root, head] of Object.entries(open.heads)) {
    const headNow = now.heads.get(root);
    if (head === headNow) continue;
    const forget = (path: string) => isInside(root, path) && files.set(path, undefined);
    if (!head || !headNow) for (const path of files.keys()) forget(path);
    if (!head) continue;
    const range = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules', head, headNow ?? ''];
    const output = headNow && (await safeGit(root, now.env, deadline)(range));
    if (!output) unknown.add(root);
    const fields = output ? fieldsOf(output) : [];
    for (let n = 0; n < fields.length; n += 2) {
      const [mode = '', , object = ''] = `${fields[n]}`.slice(1).split(' ');
      files.set(join(root, `${fields[n + 1]}`), committedAs(root, mode, object));
    }
  }
  // A repository that the call made has no say in what lay there before.
  for (const [path, file] of files) if (file && !open.heads[file.repository]) files.set(path, undefined);
  return { files, unknown };
}

function isAsCommitted(env: Env, { mode, object }: Committed, entry: Entry | undefined): boolean {
  const isFile = entry?.kind === 'file' && mode === (entry.mode & 0o100 ? '100755' : '100644');
  const isLink = entry?.kind === 'link' && mode === '120000';
  const content = isLink ? Buffer.from(onDisk(entry.target)) : isFile && readContent(env, `${entry.hash}`);
  if (!content) return false;
  const hash = createHash(object.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${content.length}\0`).update(content).digest('hex') === object;
}

/** An edit keeps most of a file's lines. */
function isMostlyGone(env: Env, before: FileEntry, after: Entry | undefined): boolean {
  if (after?.kind !== 'file') return true;
  if (before.size > COMPARED_BYTES || after.size > COMPARED_BYTES) return after.size < before.size / 2;
  const linesOf = ({ hash }: FileEntry) => readContent(env, `${hash}`)?.toString().match(/\S.*/g) ?? [];
  const [was, is] = [linesOf(before), new Set(linesOf(after))];
  return was.filter((line) => is.has(line)).length < was.length / 2;
}

/** Git tells of no folders, but a committed file lay in one. */
function withLostFolders({ root, entries }: OpenCheckpoint, changes: Change[]): Change[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  for (const { path, before, named } of byPath.values()) {
    const folder = dirname(path);
    if (!before || !isInside(root, folder) || Object.hasOwn(entries, folder)) continue;
    const known = byPath.get(folder);
    if (known?.before || (!known && statOf(folder)?.isDirectory())) continue;
    byPath.delete(folder);
    if (known?.after?.kind !== 'folder')
      byPath.set(folder, { path: folder, named, ...known, before: { kind: 'folder', mode: FOLDER_MODE } });
  }
  return [...byPath.values()];
}

async function changesSince(open: OpenCheckpoint, now: Workspace, deadline: number): Promise<Change[]> {
  const store = openStore(now.env, open.root, deadline);
  const { files, unknown } = await committedBefore(open, now, deadline);
  const [named, listed, own] = [new Set(open.named), new Set(open.listed), new Set(open.own)];
  const unlisted = new Set(open.unlisted);
  const unseen = new Set([...open.unseen, ...unlisted, ...unknown]);
  const inNamed = open.listed.flatMap((top) => listNamed(now, top, deadline).paths);
  const paths = new Set([...Object.keys(open.entries), ...files.keys(), ...inNamed, ...now.folders]);
  const isNew = (path: string) => bornAt(path) >= open.at - CLOCK_SLACK_MS;
  const changes: Change[] = [];

  for (const path of paths) {
    const committed = files.get(path);
    const wasSeen = Object.hasOwn(open.entries, path);
    const wasListed = within(listed, path) && !within(unlisted, path);
    // Undo deletes what a call created, so nothing counts as that unless it is known not to have been there.
    if (!wasSeen && !wasListed && !committed && within(unseen, path)) continue;
    const [repository, inner] = path.split(`${sep}.git`);
    const isGits = inner !== undefined && /^(?:$|\/)/.test(inner);
    if (isGits && !within(listed, `${repository}`)) continue;
    if (isGits && open.entries[`${repository}${sep}.git`] && statOf(`${repository}${sep}.git`)) continue;

    let before = open.entries[path] ?? undefined;
    const after = store.save(path);
    if (wasSeen && isSame(before, after)) continue;
    const isOnlyInGit = !wasSeen || (before?.kind === 'file' && before.unsaved && own.has(path));
    if (committed && isOnlyInGit) {
      if (isAsCommitted(now.env, committed, after)) continue;
      before = { kind: 'committed', committed, mode: before?.kind === 'file' ? before.mode : undefined };
    }
    if (!before && (!after || (!wasSeen && !wasListed && after.kind === 'folder' && !isNew(path)))) continue;
    const destroyed = !own.has(path) && before?.kind === 'file' && isMostlyGone(now.env, before, after);
    changes.push({ path, before, after, named: within(named, path), destroyed });
    if (!before && path !== open.root && isInside(open.root, path)) paths.add(dirname(path));
  }
  store.close();
  const arrived = new Set(changes.map(({ after }) => after?.kind === 'file' && after.hash));
  for (const change of changes)
    if (change.before?.kind === 'file' && change.before.hash && arrived.has(change.before.hash))
      change.destroyed = false;
  const left = changes.flatMap(({ before }) => before ?? []);
  const isCopyOf = (was: Entry, is: FileEntry) =>
    was.kind === 'committed'
      ? isAsCommitted(now.env, was.committed, is)
      : was.kind === 'file' && was.hash === is.hash;
  // An old file in a new place was moved there. If its old place is not known, removing it would lose it.
  const cameFromUnseen = ({ path, before, after }: Change) =>
    !before &&
    after?.kind === 'file' &&
    bornAt(path) > 0 &&
    !isNew(path) &&
    (Date.now() > deadline || !left.some((was) => isCopyOf(was, after)));
  return withLostFolders(
    open,
    changes.filter((change) => !cameFromUnseen(change)),
  ).sort((one, other) => (one.path < other.path ? -1 : 1));
}

/** Notes which of the changed files now hold the agent's work alone. */
function markOwn(env: Env, open: OpenCheckpoint, changes: Change[]): void {
  const marks = marksOf(env, open.session);
  const [own, writes, movesTo] = [new Set(open.own), new Set(open.writes), new Set(open.movesTo)];
  const made = changes
    .filter(({ before, after }) => !before && after?.kind === 'folder')
    .map(({ path }) => path);
  // One that the call deleted and made again shows as no change.
  const remade = open.writes.filter((path) => statOf(path)?.isDirectory() && bornAt(path) > open.at);
  const madeFolders = new Set([...made.filter((path) => writes.has(path)), ...remade]);
  const hashOfEntry = (entry?: Entry) => (entry?.kind === 'file' && entry.size > 0 ? entry.hash : undefined);
  const others = changes.filter(({ path }) => !own.has(path));
  const displaced = new Set(others.flatMap(({ before }) => hashOfEntry(before) ?? []));

  for (const { path, before, after, named } of changes) {
    const wasFree = own.has(path) || !Object.hasOwn(open.entries, path);
    const isExplained = after ? writes.has(path) || within(madeFolders, path) : named && before !== undefined;
    const isOld = !before && (statOf(path)?.mtimeMs ?? 0) < open.at - CLOCK_SLACK_MS;
    const wasMoved = after && (within(movesTo, path) || isOld || displaced.has(hashOfEntry(after) ?? ''));
    if (wasFree && isExplained && !wasMoved) marks[path] = after ?? null;
    else delete marks[path];
  }
  writeMarks(env, open.session, marks);
}

async function compare(env: Env, open: OpenCheckpoint, label: Label): Promise<Checkpoint> {
  const deadline = Date.now() + SETTLE_MS;
  const now = await readWorkspace(open.root, env, deadline, open.only);
  const changes = await changesSince(open, now, deadline);
  const { id, session, call, root, at, heads } = open;
  const left_commit = (heads[root] !== now.heads.get(root) && heads[root]) || undefined;
  return { ...label, id, session, call, root, at, ended_at: Date.now(), left_commit, changes };
}

export function closeCheckpoint(env: Env, checkpoint: Checkpoint): void {
  if (checkpoint.changes.length > 0) writeRecord(env, 'calls', checkpoint.id, checkpoint);
  dropCheckpoint(env, checkpoint);
}

/** After a call: keeps what changed during it, and lets go of the rest. Undefined if it had no checkpoint. */
export async function settleCheckpoint(env: Env, key: CallKey, label: Label) {
  const open = readRecord<OpenCheckpoint>(env, 'open', openName(key));
  if (!open) return undefined;
  const checkpoint = await compare(env, open, label);
  closeCheckpoint(env, checkpoint);
  if (checkpoint.changes.length > 0) markOwn(env, open, checkpoint.changes);
  pruneIfDue(env);
  return checkpoint;
}

/** What has changed so far, for calls that were let run and whose end no hook told of. They stay open. */
export async function leftOpen(env: Env, isWanted: (open: OpenCheckpoint) => boolean) {
  const found: Checkpoint[] = [];
  for (const name of namesOn(env, 'labels')) {
    const open = readRecord<OpenCheckpoint>(env, 'open', name);
    const label = readRecord<Label>(env, 'labels', name);
    if (!open || !label || !isWanted(open)) continue;
    const checkpoint = await compare(env, open, label);
    // The client's own prompt may have refused the call, and then the changes are somebody else's.
    const hasRun = open.named.length === 0 || checkpoint.changes.some(({ named }) => named);
    found.push({ ...checkpoint, late: true, changes: hasRun ? checkpoint.changes : [] });
  }
  return found;
}

/** When a turn ends or begins, none of the session's calls is still waited for. */
export async function closeSession(env: Env, session: string): Promise<void> {
  for (const checkpoint of await leftOpen(env, (open) => open.session === session))
    closeCheckpoint(env, checkpoint);
}
