import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export interface Repository {
  root: string;
  /** Absent on a detached head. */
  branch?: string;
}

/** `folder` and those above it, innermost first. */
export function ancestry(folder: string): string[] {
  const folders = [resolve(folder)];
  for (let above = dirname(resolve(folder)); above !== folders.at(-1); above = dirname(above))
    folders.push(above);
  return folders;
}

/** In a worktree or submodule, `.git` is a file that names the real folder. */
export function gitFolderOf(root: string): string {
  const path = join(root, '.git');
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile ? resolve(root, readFileSync(path, 'utf8').replace('gitdir:', '').trim()) : path;
}

function branchOf(root: string): string | undefined {
  try {
    const branch = /^ref: refs\/heads\/(.+)/.exec(readFileSync(join(gitFolderOf(root), 'HEAD'), 'utf8'))?.[1];
    // A reftable repository keeps this placeholder in HEAD.
    return branch === '.invalid' ? undefined : branch;
  } catch {
    return undefined;
  }
}

/** The git repository around a folder, read from its files: starting git would cost more than the hook. */
export function findRepository(folder: string): Repository | undefined {
  const root = ancestry(folder).find((candidate) => existsSync(join(candidate, '.git')));
  return root === undefined ? undefined : { root, branch: branchOf(root) };
}
