import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readCache, writePrivate } from '../files';
import type { Env } from '../folders';
import { childrenOf, statOf } from './disk';
import { allCheckpoints, type Entry, namesOn, type OpenCheckpoint, readRecord, recordPath } from './records';
import { limitsOf, storeFolder } from './settings';

const EVERY_MS = 3_600_000;
/** Content that no checkpoint names may belong to one that is being taken. */
const GRACE_MS = 60_000;

export const contentPath = (env: Env, hash: string) => join(storeFolder(env), 'content', hash);

const usagePath = (env: Env) => join(storeFolder(env), 'usage.json');
const markerPath = (env: Env) => join(storeFolder(env), 'pruned');

/** The bytes in the store. Hooks that run at once may lose a count, until the next prune. */
export const usageOf = (env: Env) => Number(readCache(usagePath(env))) || 0;

export const recordUsage = (env: Env, bytes: number) => writePrivate(usagePath(env), String(bytes));

const hashesIn = (entries: (Entry | null | undefined)[]) =>
  entries.flatMap((entry) => (entry?.kind === 'file' && entry.hash ? [entry.hash] : []));

interface PruneOptions {
  /** Bytes to make room for. */
  room?: number;
  inUse?: ReadonlySet<string>;
  all?: boolean;
}

/** Drops checkpoints that are too old, then the oldest until the rest fit, then content that none needs. */
export function prune(env: Env, { room = 0, inUse = new Set(), all = false }: PruneOptions = {}) {
  const { keepMs, storeBytes } = limitsOf(env);
  const oldest = all ? Number.POSITIVE_INFINITY : Date.now() - keepMs;
  const shelf = (name: string) => childrenOf(join(storeFolder(env), name)) ?? [];
  for (const path of ['open', 'labels', 'stamps', 'own'].flatMap(shelf))
    if ((statOf(path)?.mtimeMs ?? 0) < oldest) rmSync(path, { force: true });

  const content = new Map(shelf('content').map((path) => [basename(path), statOf(path)]));
  const sizeOf = (hashes: Iterable<string>) =>
    [...hashes].reduce((sum, hash) => sum + (content.get(hash)?.size ?? 0), 0);
  const open = namesOn(env, 'open').flatMap((name) => readRecord<OpenCheckpoint>(env, 'open', name) ?? []);
  const needed = new Set([...inUse, ...open.flatMap(({ entries = {} }) => hashesIn(Object.values(entries)))]);
  let bytes = sizeOf(needed);
  let dropped = 0;
  const released = new Set<string>();
  for (const [n, { id, at, changes }] of allCheckpoints(env).reverse().entries()) {
    const hashes = hashesIn(changes.flatMap(({ before, after }) => [before, after]));
    const more = new Set(hashes.filter((hash) => !needed.has(hash)));
    const fits = bytes + sizeOf(more) + room <= storeBytes || (n === 0 && room === 0);
    if (dropped > 0 || at < oldest || !fits) {
      rmSync(recordPath(env, 'calls', id), { force: true });
      dropped += 1;
      for (const hash of more) released.add(hash);
      continue;
    }
    bytes += sizeOf(more);
    for (const hash of more) needed.add(hash);
  }

  let freed = 0;
  for (const [hash, stats] of content) {
    if (needed.has(hash) || !stats) continue;
    if (!all && !released.has(hash) && Date.now() - stats.mtimeMs < GRACE_MS) bytes += stats.size;
    else {
      rmSync(contentPath(env, hash), { force: true, recursive: true });
      freed += stats.size;
    }
  }
  recordUsage(env, bytes);
  writePrivate(markerPath(env), '');
  return { dropped, freed, bytes };
}

export function pruneIfDue(env: Env): void {
  if (Date.now() - (statOf(markerPath(env))?.mtimeMs ?? 0) > EVERY_MS) prune(env);
}
