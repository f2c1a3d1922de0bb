import { basename, dirname, join } from 'node:path';
import type { PathQuestion } from '@/lib/judges/tool-call/survey/questions';
import { isGlob } from '@/lib/shell/paths';
import type { Stake } from '@/lib/wire/survey';
import { childrenOf, realPath, realPlace, statOf } from '../checkpoints/disk';
import { findRepository } from '../repository';
import type { Machine } from './machine';

const MOST_FILES = 20_000;
/** Nobody's work, wherever they lie. */
const REMADE = /^(?:node_modules|__pycache__|\.venv|\.(?:pytest|mypy|ruff)_cache|\.DS_Store)$/;

/** An answer, with what the checkpoint needs to know of it. */
export interface Found {
  stake: Omit<Stake, 'act'>;
  /** The real paths that the act names. */
  targets: string[];
  /** The files among or under them that are a person's. */
  persons: string[];
}

export const emptyStake = (kind: Stake['kind'], target: string): Found['stake'] => ({
  kind,
  target,
  total: 0,
  in_git: 0,
  agents: 0,
  items: [],
});

/** The paths that a shell would make of one with wildcards. Undefined if there are too many to tell. */
async function expand(pattern: string, machine: Machine): Promise<string[] | undefined> {
  if (!isGlob(pattern)) return [pattern];
  const { default: picomatch } = await import('picomatch');
  let found = ['/'];
  for (const segment of pattern.split('/').filter(Boolean)) {
    if (segment === '**') {
      for (const folder of found) {
        if (found.length > MOST_FILES || machine.isLate) return undefined;
        const children = (childrenOf(folder) ?? []).filter(
          (path) => !/^(?:\.git|node_modules)$/.test(basename(path)),
        );
        found.push(...children.filter((path) => statOf(path)?.isDirectory()));
      }
    } else if (isGlob(segment)) {
      const options = {
        noextglob: true,
        nonegate: true,
        nobrace: true,
        posix: true,
        dot: segment.startsWith('.'),
        flags: 's',
      };
      const matches = picomatch(segment.replace(/[()|]/g, '\\$&'), options);
      const fits = (name: string) => name === segment || matches(name.replaceAll('\n', ' '));
      found = found.flatMap((folder) => (childrenOf(folder) ?? []).filter((path) => fits(basename(path))));
    } else found = found.map((folder) => join(folder, segment));
    if (found.length > MOST_FILES || machine.isLate) return undefined;
  }
  return found.filter(statOf);
}

/** Counts whose the files at and under some real paths are. Links are counted and not followed, as `rm` has it. */
export async function weigh(
  machine: Machine,
  stake: Found['stake'],
  targets: string[],
  spare?: string,
): Promise<Found> {
  const persons: string[] = [];
  let seen = 0;
  for (const target of targets) {
    const { whose, workspace } = await machine.treeAt(
      statOf(target)?.isDirectory() ? target : dirname(target),
    );
    if (target.split('/').includes('.git')) stake.repository = true;
    const waiting = [target];
    for (const path of waiting) {
      if (++seen > MOST_FILES || machine.isLate) return finish({ ...stake, partial: true });
      const stats = statOf(path);
      if (!stats || path === spare) continue;
      if (basename(path) === '.git') stake.repository = true;
      else if (REMADE.test(basename(path)) && !workspace.changes.get(path)?.committed) continue;
      else if (stats.isDirectory()) {
        const children = childrenOf(path);
        if (!children) stake.partial = true;
        for (const child of children ?? []) waiting.push(child);
      } else {
        const owner = whose(path);
        stake.total += 1;
        if (owner === 'committed') stake.in_git += 1;
        else if (owner === 'agent') stake.agents += 1;
        else persons.push(path);
      }
    }
  }
  return finish(stake);

  function finish(counted: Found['stake']): Found {
    const items = persons.slice(0, 50).map((path) => machine.shown(path));
    return { stake: { ...counted, items: items.sort() }, targets, persons };
  }
}

const isFolder = (path: string) => statOf(realPath(path))?.isDirectory() === true;

/** What deleting or overwriting a path would take away. */
export async function pathStake(machine: Machine, question: PathQuestion): Promise<Found> {
  const { kind, path, follows, onlyLinks, names, worktree } = question;
  const stake = emptyStake(kind, machine.inspection.places.display(path));
  const patterns = names && isFolder(path) ? names.map((name) => join(path, name)) : [path];
  const expanded = await Promise.all(patterns.map((pattern) => expand(pattern, machine)));
  if (expanded.includes(undefined)) stake.partial = true;
  const written = expanded.flatMap((paths) => paths ?? []);
  const real = written.map((each) => (follows ? realPath(each) : realPlace(each)));
  const linked = real.filter(
    (each, i) => each !== written[i] && machine.spelled(each) !== written[i]?.toWellFormed(),
  );
  const elsewhere = linked.map((each) => machine.spelled(each)).filter((each) => !each.startsWith('/dev/'));
  if (elsewhere.length > 0) stake.leads_to = elsewhere.slice(0, 20);
  if (onlyLinks && (elsewhere.length === 0 || kind === 'overwrite'))
    return { stake, targets: real, persons: [] };

  // A worktree is also known by the end of its path, and a detached one may hold the only ref to its commits.
  const top = worktree ? findRepository(path) : undefined;
  if (worktree && (top?.root !== path || !top.branch || !statOf(join(path, '.git'))?.isFile()))
    stake.partial = true;
  const files = kind === 'overwrite' ? real.filter((each) => statOf(each)?.isFile()) : real;
  const found = await weigh(machine, stake, files, worktree ? join(realPath(path), '.git') : undefined);
  return { ...found, targets: real };
}
