import { realPath, statOf, within } from '../checkpoints/disk';
import { isRebuilt } from '../checkpoints/workspace';
import type { Machine } from './machine';

const MOST_WORDS = 300;
const MOST_CHARACTERS = 4_000;
const LARGEST_FILE = 10 << 20;
const BETWEEN_WORDS = /[\s'"`=(),;<>]+/;

/**
 * The project's ignored files that a command has among its arguments or its inline code. Any program may rewrite
 * the file that it is given, and git would not notice.
 */
export function ignoredFilesMentioned({ inspection: { report, places }, workspace }: Machine): string[] {
  const paths = report.acts.flatMap(({ shell }) => {
    if (!shell || shell.command.remote) return [];
    const { args, stdin = '', cwd } = shell.command;
    const parts = `${args.join(' ')} ${stdin}`.slice(0, MOST_CHARACTERS).split(BETWEEN_WORDS);
    const words = [...args.slice(0, MOST_WORDS), ...parts].filter((word) => /^[^-]/.test(word));
    return words.map((word) => places.resolve(word, cwd));
  });
  const isSmallFile = (path: string) => {
    const stats = statOf(path);
    return stats?.isFile() && stats.size <= LARGEST_FILE;
  };
  return [...new Set(paths)]
    .slice(0, MOST_WORDS)
    .filter(statOf)
    .map(realPath)
    .filter((path) => within(workspace.unseen, path) && isSmallFile(path) && !isRebuilt(workspace, path));
}
