import { join } from 'node:path';
import { stateFolder } from '../folders';
import { childrenOf, realPath, statOf } from './disk';
import { isRebuilt, type Workspace } from './workspace';

const NAMED_FILES = 50_000;

/** A named path and all below it, less dependencies and the repository itself. Links are not followed. */
export function listNamed(workspace: Workspace, top: string, deadline: number) {
  const kept = [join(workspace.root, '.git'), realPath(stateFolder(workspace.env))];
  const paths: string[] = [];
  const leftOut: string[] = [];
  const unreadable: string[] = [];
  const waiting = [top];
  for (const path of waiting) {
    if (waiting.length > NAMED_FILES || (path !== top && Date.now() > deadline))
      return { paths, leftOut, unreadable, isWhole: false };
    const isFolder = statOf(path)?.isDirectory();
    const isInKept = kept.some((folder) => path === folder || path.startsWith(`${folder}/`));
    if (isInKept || (isFolder && isRebuilt(workspace, path))) {
      leftOut.push(path);
      continue;
    }
    paths.push(path);
    const children = isFolder ? childrenOf(path) : [];
    if (!children) unreadable.push(path);
    for (const child of children ?? []) waiting.push(child);
  }
  return { paths, leftOut, unreadable, isWhole: true };
}
