import { relative } from 'node:path';
import { readWorkspace } from '../checkpoints/workspace';
import type { Env } from '../folders';

const STATUS_MS = 2_000;

/** A repository's uncommitted files, from its root. Undefined if git does not say in time. */
export async function changedFiles(folder: string, env: Env): Promise<string[] | undefined> {
  const { git, root, changes } = await readWorkspace(folder, env, Date.now() + STATUS_MS);
  return git && [...changes.keys()].map((path) => relative(root, path).toWellFormed());
}
