import type { Env } from '../folders';
import { readOnlyGit, uncommitted } from '../git';

const STATUS_MS = 2_000;

/** A repository's uncommitted files, from its root. Undefined if git does not say in time. */
export async function changedFiles(root: string, env: Env): Promise<string[] | undefined> {
  const changes = await uncommitted(readOnlyGit(root, Date.now() + STATUS_MS, env));
  return changes?.map(({ path }) => path);
}
