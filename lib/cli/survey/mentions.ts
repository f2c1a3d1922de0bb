import { childrenOf, realPath, statOf, within } from '../checkpoints/disk';
import { isRebuilt, type Workspace } from '../checkpoints/workspace';
import type { Machine } from './machine';

const MOST_WORDS = 300;
const MOST_CHARACTERS = 4_000;
const LARGEST_FILE = 10 << 20;
const MOST_IN_FOLDER = 200;
const BETWEEN_WORDS = /[\s'"`=(),;<>]+/;

/** A file, or a folder's nearest files, as far as they come to no more than one file may. */
function filesAt(top: string, workspace: Workspace): string[] {
  const waiting = [top];
  let room = LARGEST_FILE;
  const files: string[] = [];
  for (const path of waiting) {
    const stats = isRebuilt(workspace, path) ? undefined : statOf(path);
    if (stats?.isDirectory())
      waiting.push(...(childrenOf(path) ?? []).slice(0, MOST_IN_FOLDER + 1 - waiting.length));
    if (!stats?.isFile() || stats.size > room) continue;
    room -= stats.size;
    files.push(path);
  }
  return files;
}

/**
 * The project's ignored files that a command has among its arguments or its inline code. Any program may rewrite
 * the file or folder that it is given, and git would not notice.
 */
export function ignoredFilesMentioned({ inspection: { report, places }, workspace }: Machine): string[] {
  const paths = report.acts.flatMap(({ shell }) => {
    if (!shell || shell.command.remote) return [];
    const { args, stdin = '', cwd } = shell.command;
    const parts = `${args.join(' ')} ${stdin}`.slice(0, MOST_CHARACTERS).split(BETWEEN_WORDS);
    const words = [...args.slice(0, MOST_WORDS), ...parts].filter((word) => /^[^-]/.test(word));
    return words.map((word) => places.resolve(word, cwd));
  });
  return [...new Set(paths)]
    .slice(0, MOST_WORDS)
    .filter(statOf)
    .map(realPath)
    .filter((path) => within(workspace.unseen, path))
    .flatMap((path) => filesAt(path, workspace));
}
