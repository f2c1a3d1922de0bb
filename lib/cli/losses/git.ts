import { resolve } from 'node:path';
import type { Loss } from '@/lib/wire/request';
import { type Change, entriesOf, type Git, readOnlyGit, uncommitted } from '../git';
import { counted } from '../plural';

/** A git subcommand's arguments. Flags are split: `-fdx` is `-f`, `-d` and `-x`. */
interface Arguments {
  has(...flags: string[]): boolean;
  /** Never starting with a dash, so that git cannot take one for an option of ours. */
  words: string[];
  /** What follows `--`. */
  paths?: string[];
  values: Map<string, string[]>;
}

const TAKES_VALUE = new Set([
  '-b',
  '-B',
  '-c',
  '-C',
  '-e',
  '--exclude',
  '-s',
  '--source',
  '-o',
  '--push-option',
]);
const GLOBAL_WITH_VALUE = new Set(['-C', '-c', '--namespace', '--config-env']);

function readArguments(args: string[]): Arguments {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const values = new Map<string, string[]>();
  const words: string[] = [];
  const rest = args.slice(0, end)[Symbol.iterator]();
  for (const arg of rest) {
    if (!arg.startsWith('-')) words.push(arg);
    else if (arg.startsWith('--')) {
      const [flag = arg, inline] = arg.split(/=(.*)/s);
      const value = inline ?? (TAKES_VALUE.has(flag) ? rest.next().value : undefined);
      values.set(flag, [...(values.get(flag) ?? []), value ?? '']);
    } else
      for (const flag of [...arg.slice(1)].map((letter) => `-${letter}`)) {
        const value = TAKES_VALUE.has(flag) && arg.endsWith(flag.slice(1)) ? rest.next().value : undefined;
        values.set(flag, [...(values.get(flag) ?? []), value ?? '']);
      }
  }
  const paths = end < args.length ? args.slice(end + 1) : undefined;
  return { has: (...flags) => flags.some((flag) => values.has(flag)), words, paths, values };
}

const isRevision = async (git: Git, word: string | undefined) =>
  word !== undefined && (await git('rev-parse', '--verify', '--quiet', `${word}^{commit}`)) !== undefined;

async function commits(git: Git, ...range: string[]): Promise<string[] | undefined> {
  const log = await git('log', '--format=%h %s (%an)', ...range, '--');
  return log === undefined ? undefined : entriesOf(log, '\n');
}

async function discarded(
  git: Git,
  pathspecs: string[],
  isLost: (change: Change) => boolean,
): Promise<Loss[]> {
  const items = (await uncommitted(git, pathspecs))?.filter(isLost).map(({ path }) => path);
  if (!items) return [];
  if (items.length === 0) return [{ sentence: 'No uncommitted changes would be discarded.' }];
  return [{ sentence: `Uncommitted changes to ${counted(items.length, 'file')} would be discarded.`, items }];
}

const isTracked = ({ untracked }: Change) => !untracked;
const isUnstaged = ({ unstaged }: Change) => unstaged;

async function reset(git: Git, { has, words: [target] }: Arguments): Promise<Loss[]> {
  if (!has('--hard')) return [];
  const [changes, items] = await Promise.all([
    discarded(git, [], isTracked),
    target ? commits(git, `${target}..HEAD`) : undefined,
  ]);
  if (!items?.length) return changes;
  return [...changes, { sentence: `${counted(items.length, 'commit')} would leave the branch.`, items }];
}

async function checkout(git: Git, { has, words, paths }: Arguments): Promise<Loss[]> {
  const fromRevision = await isRevision(git, words[0]);
  const pathspecs = paths ?? words.slice(fromRevision ? 1 : 0);
  if (pathspecs.length > 0) return discarded(git, pathspecs, fromRevision ? isTracked : isUnstaged);
  return has('-f', '--force') ? discarded(git, [], isTracked) : [];
}

async function restore(git: Git, { has, words, paths = [] }: Arguments): Promise<Loss[]> {
  const staged = has('-S', '--staged');
  if (staged && !has('-W', '--worktree')) return [];
  return discarded(git, [...words, ...paths], staged ? isTracked : isUnstaged);
}

async function clean(git: Git, { has, words, paths = [], values }: Arguments): Promise<Loss[]> {
  const scope = ['-d', '-x', '-X'].filter((flag) => has(flag));
  const patterns = [...(values.get('-e') ?? []), ...(values.get('--exclude') ?? [])];
  const excluded = patterns.map((pattern) => `--exclude=${pattern}`);
  const preview = await git('clean', '--dry-run', ...scope, ...excluded, '--', ...words, ...paths);
  if (preview === undefined) return [];
  const items = entriesOf(preview, '\n').flatMap((line) => /^Would remove (.*)/.exec(line)?.[1] ?? []);
  if (items.length === 0) return [{ sentence: 'There are no untracked files to delete.' }];
  const what = counted(items.length, 'untracked file or folder', 'untracked files and folders');
  return [{ sentence: `${what} would be deleted, which git cannot restore.`, items }];
}

async function push(git: Git, { has, words: [named, ...refspecs] }: Arguments): Promise<Loss[]> {
  const current = (await git('branch', '--show-current'))?.trim();
  const remote = named ?? (await git('config', `branch.${current}.remote`))?.trim() ?? 'origin';
  const forced = has('-f', '--force', '--force-with-lease');

  async function dropped(refspec: string): Promise<Loss[]> {
    const [source = '', destination = source] = refspec.replace(/^\+/, '').split(':');
    const deletes = source === '' || has('-d', '--delete');
    if (source.startsWith('-') || !(forced || deletes || refspec.startsWith('+'))) return [];
    const name = `${remote}/${destination === 'HEAD' ? current : destination.replace('refs/heads/', '')}`;
    const keptElsewhere = deletes ? [`--exclude=${name}`, `--remotes=${remote}`] : [source];
    const items = await commits(git, `refs/remotes/${name}`, '--not', ...keptElsewhere);
    if (!items) return [];
    const count = items.length === 0 ? 'No commits' : counted(items.length, 'commit');
    return [{ sentence: `${count} on ${name} would be dropped, as of the last fetch.`, items }];
  }
  return (await Promise.all((refspecs.length > 0 ? refspecs.slice(0, 10) : ['HEAD']).map(dropped))).flat();
}

async function branch(git: Git, { has, words }: Arguments): Promise<Loss[]> {
  if (!has('-D', '-d', '--delete') || words.length === 0) return [];
  const others = [...words.map((name) => `--exclude=${name}`), '--branches', '--remotes', '--tags'];
  const items = await commits(git, ...words.map((name) => `refs/heads/${name}`), '--not', ...others);
  if (!items) return [];
  if (items.length === 0) return [{ sentence: 'No commits would be lost: all are on another branch too.' }];
  return [{ sentence: `${counted(items.length, 'commit')} on no other branch would be lost.`, items }];
}

async function stash(git: Git, { words: [verb, which = '0'] }: Arguments): Promise<Loss[]> {
  if (verb !== 'clear' && verb !== 'drop') return [];
  const all = entriesOf(await git('log', '--walk-reflogs', '--format=%gd %gs', 'refs/stash', '--'), '\n');
  const name = /^\d+$/.test(which) ? `stash@{${which}}` : which;
  const items = verb === 'clear' ? all : all.filter((line) => line.startsWith(`${name} `));
  return items.length === 0
    ? []
    : [{ sentence: `${counted(items.length, 'stash', 'stashes')} would be dropped.`, items }];
}

const SUBCOMMANDS = new Map<string, (git: Git, args: Arguments) => Promise<Loss[]>>(
  Object.entries({
    reset,
    checkout,
    restore,
    clean,
    push,
    branch,
    stash,
    switch: async (git: Git, { has }: Arguments) =>
      has('-f', '--force', '--discard-changes') ? discarded(git, [], isTracked) : [],
  }),
);

/** What `git ARGS` would destroy. Only paths and revisions reach git from `args`, never an option. */
export async function gitLosses(args: string[], cwd: string, deadline: number): Promise<Loss[]> {
  let folder = cwd;
  const rest = args[Symbol.iterator]();
  for (const arg of rest) {
    // These name another repository than the one that would be looked at.
    if (/^--(?:git-dir|work-tree)/.test(arg)) return [];
    const value = GLOBAL_WITH_VALUE.has(arg) ? rest.next().value : undefined;
    if (arg === '-C' && value) folder = resolve(folder, value);
    if (arg.startsWith('-')) continue;
    return SUBCOMMANDS.get(arg)?.(readOnlyGit(folder, deadline), readArguments([...rest])) ?? [];
  }
  return [];
}
