import type { Act } from '@/lib/judges/tool-call/report';
import { gitCall } from '@/lib/judges/tool-call/survey/git-questions';
import { isDotenvPath } from '@/lib/masking/names';
import { hasHole } from '@/lib/shell/holes';
import { Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { childrenOf, realPath, statOf, within } from '../checkpoints/disk';
import { isRebuilt, type Workspace, workspaceRoot } from '../checkpoints/workspace';
import { type Env, isInside, stateFolder } from '../folders';
import type { Machine } from './machine';
import { isCode, type Piece, type Ran } from './scripts/piece';

const MOST_WORDS = 300;
const MOST_CHARACTERS = 4_000;
const MOST_IN_FOLDER = 200;
const MOST_FILES = 1_000;
const LARGEST_FILE = 10 << 20;
const MOST_BYTES = 30 << 20;
const OUTPUT_FLAGS = '-o --out --output --outfile';
const BETWEEN_WORDS = /[\s'"`=(),;<>]+/;

/** The files among some paths, and the nearest in each folder, as far as there is room. */
function filesAt(tops: string[], workspace: Workspace): string[] {
  const state = realPath(stateFolder(workspace.env));
  const files: string[] = [];
  let room = MOST_BYTES;
  for (const top of new Set(tops)) {
    const waiting = [top];
    for (const path of waiting) {
      const stats = isRebuilt(workspace, path) || isInside(state, path) ? undefined : statOf(path);
      if (stats?.isDirectory())
        waiting.push(...(childrenOf(path) ?? []).slice(0, MOST_IN_FOLDER + 1 - waiting.length));
      if (!stats?.isFile() || stats.size > Math.min(room, LARGEST_FILE) || files.length >= MOST_FILES)
        continue;
      room -= stats.size;
      files.push(path);
    }
  }
  return files;
}

function wordsOf({ args, stdin = '' }: Command): string[] {
  const parts = `${args.join(' ')} ${stdin}`.slice(0, MOST_CHARACTERS).split(BETWEEN_WORDS);
  const words = [...args.slice(0, MOST_WORDS), ...parts].filter((word) => /^[^-]/.test(word));
  // Unpacking `a.gz` writes `a`.
  return words.flatMap((word) => [word, word.replace(/\.(?:gz|xz|bz2|zst)$/, '')]);
}

const pathsIn = ({ text }: Piece): string[] => text.match(/(?<=["'])[\w./-]{1,200}(?=["'])/g) ?? [];

const outputsOf = ({ args, redirects }: Command): string[] => [
  ...new Options(args, OUTPUT_FLAGS).values(OUTPUT_FLAGS),
  ...redirects.flatMap(({ mode, path }) => (mode === 'read' ? [] : path)),
];

/** The commands that run on this machine, with the environment's variables filled in. */
function commandsOf(acts: Act[], env: Env): Command[] {
  return acts.flatMap(({ shell }) => {
    if (!shell || shell.command.remote) return [];
    const { command, holes } = shell;
    const fill = (word: string) =>
      hasHole(word) ? holes.show(word).replace(/\$\{?(\w+)\}?/g, (whole, name) => env[name] ?? whole) : word;
    const redirects = command.redirects.map((redirect) => ({ ...redirect, path: fill(redirect.path) }));
    return { ...command, args: command.args.map(fill), redirects };
  });
}

const stashesIgnored = ({ program, args }: Command) =>
  program === 'git' && args.includes('stash') && new Options(args).has('-a --all');

/** What differs from the last commit in other repositories that the call works in. */
async function changedElsewhere(machine: Machine, commands: Command[]): Promise<string[]> {
  const { root } = machine.workspace;
  const folderOf = (command: Command) =>
    (command.program === 'git' && gitCall(command, machine.inspection.places)?.folder) || command.cwd;
  const folders = new Set(commands.map(folderOf).filter((folder) => !hasHole(folder)));
  const roots = new Set([...folders].slice(0, MOST_WORDS).map(workspaceRoot));
  const others = [...roots].filter((other) => !isInside(root, other) && !isInside(other, root));
  const trees = await Promise.all(others.map((other) => machine.treeAt(other)));
  return trees.flatMap(({ workspace }) => (workspace.root === root ? [] : [...workspace.changes.keys()]));
}

/**
 * The files that a call may rewrite although it is not seen to, and that the workspace's git would not notice: the
 * ignored ones that it and its scripts mention, an output file anywhere, and the work in a neighbouring repository.
 */
export async function filesWithinReach(
  machine: Machine,
  ran: Ran[],
  unpacksOverProject: boolean,
): Promise<string[]> {
  const { workspace, inspection } = machine;
  const { places, report } = inspection;
  const [onTheLine, inScripts] = [
    commandsOf(report.acts, machine.env),
    commandsOf(
      ran.flatMap(({ acts }) => acts),
      machine.env,
    ),
  ];
  const existing = <From extends { cwd: string }>(all: From[], wordsIn: (from: From) => string[]) =>
    [...new Set(all.flatMap((from) => wordsIn(from).map((word) => places.resolve(word, from.cwd))))]
      .slice(0, MOST_WORDS)
      .filter(statOf)
      .map(realPath);
  const code = ran.flatMap(({ piece }) => (isCode(piece) ? piece : []));
  const mentioned = [
    ...existing(onTheLine, wordsOf),
    // Scripts load `.env` all the time, and a checkpoint should copy secrets only when they are at risk.
    ...[...existing(inScripts, wordsOf), ...existing(code, pathsIn)].filter((path) => !isDotenvPath(path)),
  ];
  const commands = [...onTheLine, ...inScripts];
  const ignored =
    workspace.git && (unpacksOverProject || commands.some(stashesIgnored))
      ? [...workspace.unseen].slice(0, MOST_WORDS)
      : mentioned.filter((path) => within(workspace.unseen, path));
  const outputs = existing(commands, outputsOf).filter((path) => statOf(path)?.isFile());
  return [...filesAt([...outputs, ...ignored], workspace), ...(await changedElsewhere(machine, commands))];
}
