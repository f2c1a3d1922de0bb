import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { checkoutPaths, GLOBAL_VALUED, optionsOf } from '../commands/git';
import type { Places } from '../places';
import type { PathQuestion } from './questions';

export type GitQuestion = { folder: string } & (
  | {
      kind: 'discard';
      /** None is every file. */
      pathspecs: string[];
      /** The revision that the files are taken from. Absent is the index. */
      source?: string;
      /** The first pathspec may name a branch instead, and then nothing is discarded. */
      unlessRevision?: boolean;
    }
  | { kind: 'clean'; flags: string[]; pathspecs: string[] }
  | { kind: 'branches'; names: string[] }
  | {
      kind: 'rewind';
      to: string;
      /** Absent is the current one. */
      branch?: string;
    }
  | { kind: 'push'; remote: string | undefined; refspecs: string[]; deletes: boolean; leased: boolean }
  | { kind: 'stashes'; which: string | undefined }
);

export interface GitCall {
  folder: string;
  verb: string;
  args: string[];
  options: Options;
}

/** A git command's parts. Undefined if it is not certain which repository and settings it works with. */
export function gitCall({ args, cwd, env }: Command, places: Places): GitCall | undefined {
  const global = new Options(args, GLOBAL_VALUED, true);
  const [verb = '', ...rest] = global.operands;
  const folder = global.values('-C').reduce((from, path) => places.resolve(path, from), cwd);
  const elsewhere =
    global.has('--git-dir --work-tree --namespace --config-env --icase-pathspecs') ||
    global.values('-c').some((setting) => !/^(?:user|commit|color|advice)\./.test(setting)) ||
    [...env.keys()].some((name) => /^GIT_(?!AUTHOR|COMMITTER|PAGER|EDITOR|TERMINAL)/.test(name));
  return elsewhere || hasHole(folder)
    ? undefined
    : { folder, verb, args: rest, options: optionsOf(verb, rest) };
}

/** What a git command would drop. It asks nothing about a form that it cannot follow, which then stays held. */
export function gitQuestions(command: Command, places: Places): (GitQuestion | PathQuestion)[] {
  const call = gitCall(command, places);
  if (!call || call.args.some(hasHole)) return [];
  const { folder, verb, args, options } = call;
  const { operands } = options;
  const [first, ...rest] = operands;
  const forced = options.means('-f --force');
  if (options.means('--pathspec-from-file --recurse-submodules')) return [];
  const discard = (pathspecs: string[], source?: string): GitQuestion[] => [
    { kind: 'discard', folder, pathspecs, source },
  ];

  const remade = (branch: string | undefined, to = 'HEAD'): GitQuestion[] =>
    branch ? [{ kind: 'rewind', folder, branch, to }] : [];

  switch (verb) {
    case 'reset':
      if (!options.means('--hard')) return [];
      return [
        ...discard([], first ?? 'HEAD'),
        ...(first && first !== 'HEAD' ? [{ kind: 'rewind' as const, folder, to: first }] : []),
      ];
    case 'checkout': {
      if (options.has('-b -B --orphan --ours --theirs'))
        return forced ? [] : remade(options.value('-B'), first);
      const { dashesAt } = options;
      if (dashesAt !== undefined && dashesAt < operands.length)
        return discard(operands.slice(dashesAt), dashesAt > 0 ? first : undefined);
      if (forced && checkoutPaths(options, args).length === 0) return discard([], first ?? 'HEAD');
      if (!first || first === '-' || (forced && rest.length === 0)) return [];
      return [{ kind: 'discard', folder, pathspecs: operands, unlessRevision: true }];
    }
    case 'switch':
      if (!forced && !options.means('--discard-changes'))
        return remade(options.value('-C --force-create'), first);
      return options.has('-C --force-create --orphan') ? [] : discard([], first ?? 'HEAD');
    case 'restore': {
      const staged = options.means('-S --staged');
      if (staged && !options.means('-W --worktree')) return [];
      const source = options.value('-s --source') ?? (staged ? 'HEAD' : undefined);
      return options.means('--source') && !source ? [] : discard(operands, source);
    }
    case 'rm':
      return options.has('--cached -n') || !forced ? [] : discard(operands, 'HEAD');
    case 'clean': {
      if (options.means('-n --dry-run')) return [];
      const excluded = options.values('-e --exclude').map((pattern) => `--exclude=${pattern}`);
      const flags = [...['-d', '-x', '-X'].filter((flag) => options.has(flag)), ...excluded];
      return [{ kind: 'clean', folder, flags, pathspecs: operands }];
    }
    case 'branch': {
      const deletes = options.has('-D') || (options.means('-d --delete') && forced);
      if (forced && !deletes && !options.has('-m -M -c -C --move --copy')) return remade(first, rest[0]);
      return deletes && first && !options.means('-r --remotes')
        ? [{ kind: 'branches', folder, names: operands }]
        : [];
    }
    case 'stash':
      if (!listed('drop clear', first)) return [];
      return [{ kind: 'stashes', folder, which: first === 'drop' ? (rest[0] ?? '0') : undefined }];
    case 'worktree':
      if (first !== 'remove' || !forced || rest.length !== 1) return [];
      return [{ kind: 'delete', path: places.resolve(rest[0] ?? '', folder), worktree: true }];
    case 'push': {
      const deletes = options.means('-d --delete');
      const leased = !forced && options.has('--force-with-lease');
      const refspecs = (rest.length > 0 ? rest : ['HEAD']).filter(
        (spec) => deletes || forced || leased || /^[+:]/.test(spec),
      );
      return refspecs.length > 0 ? [{ kind: 'push', folder, remote: first, refspecs, deletes, leased }] : [];
    }
    default:
      return [];
  }
}
