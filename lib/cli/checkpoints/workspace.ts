import { readFileSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { type Env, homeFolder, isInside, stateFolder } from '../folders';
import { ancestry, gitFolderOf } from '../repository';
import { childrenOf, fieldsOf, realPath, statOf, within } from './disk';
import { type SafeGit, safeGit } from './git';

const WALKED_FILES = 10_000;
const NESTED_REPOSITORIES = 16;
const GITMODULES_BYTES = 1 << 16;
/** About 10,000 files. Below that a whole status is quick, and catches what a call was not seen to do. */
const LARGE_INDEX_BYTES = 1 << 20;
const SUBMODULE = '160000';

const DEPENDENCIES =
  /^(?:node_modules|bower_components|\.venv|venv|__pycache__|\.(?:tox|next|nuxt|turbo|gradle|terraform|svelte-kit|parcel-cache|(?:pytest|mypy|ruff)_cache))$/;
/** These are source in some projects, so they count only where git does not want them. */
const OUTPUT = /^(?:build|dist|out|target|coverage|vendor|obj|Pods|\.cache)$/;

/** A file as a commit holds it. */
export interface Committed {
  /** The repository's root. */
  repository: string;
  object: string;
  /** Git's mode, such as `100644`. */
  mode: string;
}

export interface Uncommitted {
  staged: boolean;
  unstaged: boolean;
  untracked: boolean;
  committed?: Committed;
}

/** What differs from the last commit. All paths are absolute and real. */
export interface Workspace {
  env: Env;
  at: number;
  /** The repository's root, or with none the working folder. */
  root: string;
  /** Absent where there is no repository, or git could not read it. Then every file is untracked. */
  git?: SafeGit;
  /** The commit of this repository and of each inside it, by root. Null before the first commit. */
  heads: Map<string, string | null>;
  changes: Map<string, Uncommitted>;
  /** Files and folders that `changes` says nothing about: ignored, or beyond the limits. */
  unseen: Set<string>;
  /** If present, git was asked about these paths and what lies under them, and no others. */
  only?: Set<string>;
  /** The folders that were listed, where there is no repository. */
  folders: string[];
  /** False if time or a limit cut the look short. */
  complete: boolean;
}

const UNTRACKED: Uncommitted = { staged: false, unstaged: false, untracked: true };

/** Whether a path lies in a dependency or build folder, which an install or a build brings back. */
export function isRebuilt({ root, git, unseen }: Workspace, path: string): boolean {
  if (!isInside(root, path)) return DEPENDENCIES.test(basename(path));
  let folder = root;
  return relative(root, path)
    .split(sep)
    .some((name) => {
      folder = join(folder, name);
      const counts = DEPENDENCIES.test(name) || (OUTPUT.test(name) && (!git || within(unseen, folder)));
      return counts && statOf(folder)?.isDirectory() === true;
    });
}

/** Whether the file that lies at `path` is just as the last commit has it. */
export const isCommitted = ({ root, heads, changes, unseen, only }: Workspace, path: string): boolean =>
  Boolean(heads.get(root)) &&
  (!only || within(only, path)) &&
  isInside(root, path) &&
  !changes.has(path) &&
  !within(unseen, path) &&
  !relative(root, path).split(sep).includes('.git');

function submodulesOf(root: string): string[] {
  const list = join(root, '.gitmodules');
  const stats = statOf(list);
  if (!stats?.isFile() || stats.size > GITMODULES_BYTES) return [];
  return [...readFileSync(list, 'utf8').matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gm)]
    .map(([, path = '']) => join(root, path.trim()))
    .filter((path) => isInside(root, path) && realPath(path) === path && statOf(join(path, '.git')));
}

/** Adds one repository's status. Git is kept out of submodules, whose own settings could name filters. */
async function addStatus(workspace: Workspace, root: string, git: SafeGit, deadline: number) {
  const { changes, unseen, heads, only } = workspace;
  const output = await git([
    ...['--work-tree', root, 'status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind'],
    ...['--no-renames', '--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty'],
    ...['--', ...[...(only ?? [])].map((path) => `:(literal)${relative(root, path)}`)],
  ]);
  if (!output) return false;
  const nested = new Set(only ? [] : submodulesOf(root));
  for (const line of fieldsOf(output)) {
    const words = line.split(' ');
    const [type, state = ''] = words;
    if (state === 'branch.oid' && type === '#')
      heads.set(root, words[2] === '(initial)' ? null : `${words[2]}`);
    if (type === '#') continue;
    const name = words.slice(type === '1' ? 8 : type === 'u' ? 10 : 1).join(' ');
    const path = join(root, name.replace(/\/$/, ''));
    if (type === '!') unseen.add(path);
    else if (type === '?') {
      const dependencies = name
        .split('/')
        .findIndex((part, n, all) => n < all.length - 1 && DEPENDENCIES.test(part));
      if (dependencies >= 0) unseen.add(join(root, ...name.split('/').slice(0, dependencies + 1)));
      else if (name.endsWith('/')) nested.add(path);
      else changes.set(path, { ...UNTRACKED, ...changes.get(path), untracked: true });
    } else if (words[2]?.startsWith('N')) {
      const [mode = '', object = ''] = type === 'u' ? [words[4], words[8]] : [words[3], words[6]];
      const committed = committedAs(root, mode, object);
      changes.set(path, {
        staged: state[0] !== '.',
        unstaged: state[1] !== '.',
        untracked: false,
        committed,
      });
    } else if (statOf(join(path, '.git'))) nested.add(path);
  }
  await Promise.all(
    [...nested].map(async (inner) => {
      if (heads.has(inner)) return;
      const isTried = heads.size <= NESTED_REPOSITORIES && inner.isWellFormed();
      if (isTried) heads.set(inner, null);
      if (isTried && (await addStatus(workspace, inner, safeGit(inner, workspace.env, deadline), deadline)))
        return;
      heads.delete(inner);
      unseen.add(inner);
    }),
  );
  return true;
}

export const committedAs = (repository: string, mode: string, object: string): Committed | undefined =>
  Number(mode) === 0 || mode === SUBMODULE ? undefined : { repository, mode, object };

/** With no repository: the nearest files first. A home folder is too wide, so only its top is listed. */
function addListing(workspace: Workspace, deadline: number): void {
  const { root, env, changes, unseen, folders } = workspace;
  const isTooWide = isInside(root, realPath(homeFolder(env)));
  const state = realPath(stateFolder(env));
  const waiting = [root];
  for (const folder of waiting) {
    const isLeftOut = folder === state || basename(folder) === '.git' || isRebuilt(workspace, folder);
    const hasRoom = changes.size < WALKED_FILES && Date.now() < deadline && (!isTooWide || folder === root);
    const children = !isLeftOut && hasRoom ? childrenOf(folder) : undefined;
    if (!children || children.length > WALKED_FILES) {
      unseen.add(folder);
      workspace.complete &&= isLeftOut;
      continue;
    }
    folders.push(folder);
    for (const path of children)
      statOf(path)?.isDirectory() ? waiting.push(path) : changes.set(path, UNTRACKED);
  }
}

export function workspaceRoot(cwd: string): string {
  const folder = realPath(cwd);
  return ancestry(folder).find((candidate) => statOf(join(candidate, '.git'))) ?? folder;
}

/** Whether to ask git about these files alone: the repository is large, and they are all its own. */
export function isWorthNarrowing(cwd: string, paths: string[]): boolean {
  const root = workspaceRoot(cwd);
  const isOwn = (path: string) => path.isWellFormed() && workspaceRoot(dirname(path)) === root;
  return (statOf(join(gitFolderOf(root), 'index'))?.size ?? 0) > LARGE_INDEX_BYTES && paths.every(isOwn);
}

/** Reads the workspace around `cwd` with one `git status`, and one more for each repository inside it. */
export async function readWorkspace(
  cwd: string,
  env: Env,
  deadline: number,
  only?: string[],
): Promise<Workspace> {
  const root = workspaceRoot(cwd);
  const workspace: Workspace = {
    ...{ env, root, at: Date.now(), complete: true, folders: [] },
    ...{ heads: new Map(), changes: new Map(), unseen: new Set(), only: only && new Set(only) },
  };
  const git = statOf(join(root, '.git')) && safeGit(root, env, deadline);
  if (git && (await addStatus(workspace, root, git, deadline).catch(() => false))) workspace.git = git;
  else {
    workspace.complete = !git;
    workspace.only = undefined;
    addListing(workspace, deadline);
  }
  // In a repository that spans the home folder, a checkpoint would otherwise hold the checkpoints.
  const state = realPath(stateFolder(env));
  if (isInside(root, dirname(state))) {
    workspace.unseen.add(state);
    for (const path of workspace.changes.keys()) if (isInside(state, path)) workspace.changes.delete(path);
  }
  return workspace;
}
