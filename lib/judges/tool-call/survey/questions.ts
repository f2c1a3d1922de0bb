import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import { baseName, isWithin } from '@/lib/shell/paths';
import type { Command } from '@/lib/shell/types';
import type { Destination } from '@/lib/wire/survey';
import { KEY_VALUE_CLIENTS, migratesTestData, SQL_CLIENTS } from '../commands/databases';
import type { Places } from '../places';
import type { Act } from '../report';
import { type GitQuestion, gitQuestions } from './git-questions';

export interface PathQuestion {
  kind: 'delete' | 'overwrite';
  path: string;
  /** A link at the end of the path is followed, not removed. */
  follows?: boolean;
  /** Nothing there is thought to be lost, unless a link leads elsewhere. */
  onlyLinks?: boolean;
  /** If the path is a folder, the names that are copied into it. */
  names?: string[];
  /** The path is a worktree, whose history lies elsewhere. */
  worktree?: boolean;
}

/** What would be lost. `act` pairs the question with its answer, and `cwd` is where the command runs. */
export type Question = (PathQuestion | GitQuestion) & { act: string; cwd: string };

/** The folder of a search for everything, which finds hidden files too. A search of the whole project stays a pattern. */
export function searchedFolder(pattern: string, places: Places): string | undefined {
  const folder = /^(.+)\/\*\*\/\*$/.exec(pattern)?.[1];
  return folder && !isWithin(places.workspace, folder) ? folder : undefined;
}

function pathQuestions({ shell, touches }: Act, places: Places): PathQuestion[] {
  const command = shell?.command;
  const copies = listed('cp mv install ln', command?.program);
  const options = new Options(command?.args ?? [], copies ? '-t --target-directory' : '');
  const { operands } = options;
  const sources = options.has('-t --target-directory') ? operands : operands.slice(0, -1);
  const slashed = operands
    .filter((arg) => /\/\.?$/.test(arg))
    .map((arg) => places.resolve(arg, command?.cwd));
  const replaced = new Set(touches.flatMap(({ type, path }) => (type === 'overwrites' ? path : [])));
  const found = new Map<string, PathQuestion>();
  for (const { type, path } of touches) {
    if (path === undefined) continue;
    if (type === 'deletes') {
      const onlyLinks = places.isDisposable(path);
      const folder = command?.implied ? searchedFolder(path, places) : undefined;
      const follows = folder !== undefined || slashed.includes(path);
      found.set(`delete ${path}`, { kind: 'delete', path: folder ?? path, follows, onlyLinks });
    } else if (type === 'writes') {
      const onlyLinks =
        places.secretKind(path) !== 'env' && (!replaced.has(path) || places.isDisposable(path));
      const isTarget = path === touches.findLast((touch) => touch.type === 'writes')?.path;
      const names =
        copies && isTarget && !options.has('-T --no-target-directory') ? sources.map(baseName) : undefined;
      const follows = !listed('mv ln', command?.program);
      found.set(`overwrite ${path}`, { kind: 'overwrite', path, follows, onlyLinks, names });
    }
  }
  return [...found.values()];
}

/** What the machine must say about one act's losses. `index` is its place in the call. */
export function questionsOf(act: Act, index: number | string, places: Places): Question[] {
  const command = act.shell?.command;
  if (command?.remote) return [];
  const cwd = command?.cwd ?? places.cwd;
  const asked = [
    ...pathQuestions(act, places),
    ...(command?.program === 'git' ? gitQuestions(command, places) : []),
  ];
  return asked.map((question) => ({
    ...question,
    cwd: hasHole(cwd) ? places.cwd : cwd,
    act: `${index} ${question.kind}${'path' in question ? ` ${question.path.slice(0, 4096)}` : ''}`,
  }));
}

export const RESTORERS = 'pg_restore mongorestore mongoimport';
const TOOLS: [Destination['kind'], string][] = [
  ['database', `${SQL_CLIENTS} ${KEY_VALUE_CLIENTS} sql dropdb mysqladmin ${RESTORERS}`],
  ['kubernetes', 'kubectl k oc helm helmfile'],
  ['docker', 'docker docker-compose'],
  ['terraform', 'terraform tofu terragrunt'],
  ['cloud', 'aws gcloud gsutil cdk sam'],
];

/** The kind of place that an act leads to, if the machine's settings choose it. */
export function destinationKind({ shell, flags }: Act): Destination['kind'] | undefined {
  const command: Command | undefined = shell?.command;
  if (!command || command.remote || command.wrapper) return undefined;
  const [kind] = TOOLS.find(([, programs]) => listed(programs, command.program)) ?? [];
  return (
    kind ??
    (flags.some(({ id }) => id.startsWith('data.')) || migratesTestData(command) ? 'database' : undefined)
  );
}
