import { randomUUID } from 'node:crypto';
import fs, { type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors';
import type { Env } from '../folders';
import { onDisk, pathFrom, realPath, statOf } from './disk';
import { contentPath, prune, recordUsage, usageOf } from './prune';
import { type Entry, type FileEntry, hashOf, nameOf, readRecord, type Unsaved, writeRecord } from './records';
import { limitsOf, storeFolder } from './settings';

/** A file can change again within one tick of its clock, so a fresh stamp is not remembered. */
const isSettled = ({ ctimeMs }: Stats) => Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2_000 : 20);

const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats) => `${ino}:${size}:${mtimeMs}:${ctimeMs}`;

/** Never waits, even if a named pipe has just taken the file's place. */
function readPlainFile(path: string): Buffer {
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  const file = fs.openSync(onDisk(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    if (!fs.fstatSync(file).isFile()) throw new Error('It is not a plain file.');
    return fs.readFileSync(file);
  } finally {
    fs.closeSync(file);
  }
}

export function draftPath(env: Env): string {
  const folder = join(storeFolder(env), 'content');
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, `${randomUUID()}.tmp`);
}

/** Undefined if the content is gone or damaged. */
export function readContent(env: Env, hash: string): Buffer | undefined {
  try {
    const content = fs.readFileSync(contentPath(env, hash));
    return hashOf(content) === hash ? content : undefined;
  } catch {
    return undefined;
  }
}

export type Store = ReturnType<typeof openStore>;

/** One look at a workspace's files. Content is kept once, and a file that has not changed is not read. */
export function openStore(env: Env, root: string, deadline: number) {
  const limits = limitsOf(env);
  const known = readRecord<Record<string, string>>(env, 'stamps', nameOf(root)) ?? {};
  const stamps: Record<string, string> = {};
  const realFolders = new Map<string, boolean>();
  const inUse = new Set<string>();
  let added = 0;
  let used: number | undefined;
  let hasPruned = false;

  /** The touch tells a prune that runs meanwhile to leave it. */
  function has(hash: string): boolean {
    try {
      fs.utimesSync(contentPath(env, hash), new Date(), new Date());
      inUse.add(hash);
      return true;
    } catch {
      return false;
    }
  }

  function hasRoom(size: number): boolean {
    used ??= usageOf(env);
    if (used + added + size > limits.storeBytes && size <= limits.storeBytes && !hasPruned) {
      hasPruned = true;
      [used, added] = [prune(env, { room: size, inUse }).bytes, 0];
    }
    return used + added + size <= limits.storeBytes;
  }

  function put(hash: string, content: Buffer): boolean {
    if (has(hash)) return true;
    if (!hasRoom(content.length)) return false;
    const draft = draftPath(env);
    try {
      fs.writeFileSync(draft, content, { mode: 0o600 });
      fs.renameSync(draft, contentPath(env, hash));
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
    added += content.length;
    inUse.add(hash);
    return true;
  }

  function contentOf(path: string, stats: Stats, saves: boolean): Pick<FileEntry, 'hash' | 'unsaved'> {
    const stamp = stampOf(stats);
    let hash = known[stamp];
    let unsaved: Unsaved = 'unreadable';
    try {
      if (!hash || (saves && !has(hash))) {
        if (stats.size > limits.fileBytes) return { unsaved: 'too large' };
        if (Date.now() > deadline) return { unsaved: 'out of time' };
        const content = readPlainFile(path);
        [hash, unsaved] = [hashOf(content), 'no room'];
        if (saves && !put(hash, content)) return { hash, unsaved };
      }
    } catch (error) {
      return { hash, unsaved: codeOf(error) === 'ENOSPC' ? 'no room' : unsaved };
    }
    if (isSettled(stats)) stamps[stamp] = hash;
    return { hash };
  }

  function isReal(folder: string): boolean {
    if (!realFolders.has(folder)) realFolders.set(folder, realPath(folder) === folder);
    return realFolders.get(folder) === true;
  }

  function entryAt(path: string, saves: boolean): Entry | undefined {
    // Where a link has taken a folder's place, what lies behind it is not what lay here.
    const stats = isReal(dirname(path)) ? statOf(path) : undefined;
    if (!stats) return undefined;
    const mode = stats.mode & 0o7777;
    if (stats.isDirectory()) return { kind: 'folder', mode };
    if (stats.isSymbolicLink())
      return { kind: 'link', target: pathFrom(fs.readlinkSync(onDisk(path), 'buffer')) };
    const file = { kind: 'file', mode, size: stats.size, stamp: stampOf(stats) } as const;
    if (stats.isFile()) return { ...file, ...contentOf(path, stats, saves) };
    return { ...file, stamp: `${stats.ino}`, unsaved: 'unreadable' };
  }

  return {
    /** What lies at a path. */
    look: (path: string) => entryAt(path, false),
    /** The same, with a file's content kept. */
    save: (path: string) => entryAt(path, true),
    has,
    close(): void {
      if (added > 0) recordUsage(env, usageOf(env) + added);
      if (Object.keys(stamps).some((stamp) => !known[stamp]))
        writeRecord(env, 'stamps', nameOf(root), stamps);
    },
  };
}
