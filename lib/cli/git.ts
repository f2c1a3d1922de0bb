import { execFile } from 'node:child_process';
import type { Env } from './folders';

/** Runs git and gives its output, or undefined if it failed or ran out of time. */
export type Git = (...args: string[]) => Promise<string | undefined>;

function runGit(cwd: string, base: Env, deadline: number, settings: [string, string][], args: string[]) {
  const env = {
    ...(base as NodeJS.ProcessEnv),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: String(settings.length),
    LC_ALL: 'C',
  };
  for (const [index, [key, value]] of settings.entries())
    Object.assign(env, { [`GIT_CONFIG_KEY_${index}`]: key, [`GIT_CONFIG_VALUE_${index}`]: value });
  return new Promise<string | undefined>((resolve) => {
    const timeout = deadline - Date.now();
    if (timeout <= 0) return resolve(undefined);
    execFile(
      'git',
      args,
      { cwd, env, timeout, killSignal: 'SIGKILL', maxBuffer: 64 << 20 },
      (error, stdout) => resolve(error ? undefined : stdout),
    );
  });
}

/**
 * Git for looking only. It takes no locks, calls no remote, and starts none of the programs that a
 * repository's own settings can name: the agent may have written those, and hooks run outside its sandbox.
 */
export function readOnlyGit(cwd: string, deadline: number, env: Env = process.env): Git {
  const settings = runGit(
    cwd,
    env,
    deadline,
    [],
    ['config', '--list', '--show-scope', '--name-only', '-z'],
  ).then((listing) => {
    if (listing === undefined) return undefined;
    const fields = listing.split('\0');
    const ownFilters = fields.filter(
      (name, index) => name.startsWith('filter.') && ['local', 'worktree'].includes(fields[index - 1] ?? ''),
    );
    const switchedOff = ['core.fsmonitor', 'log.showSignature', 'core.quotePath', ...ownFilters];
    return switchedOff.map((name): [string, string] => [name, '']);
  });
  return async (...args) => {
    const overrides = await settings;
    return overrides && runGit(cwd, env, deadline, overrides, args);
  };
}

export const entriesOf = (output: string | undefined, separator = '\0'): string[] =>
  output?.split(separator).filter(Boolean) ?? [];

export interface Change {
  /** From the repository's root. */
  path: string;
  staged: boolean;
  unstaged: boolean;
  untracked: boolean;
}

export async function uncommitted(git: Git, pathspecs: string[] = []): Promise<Change[] | undefined> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=all'];
  const output = await git('status', ...flags, '--', ...pathspecs);
  if (output === undefined) return undefined;
  return entriesOf(output).map((entry) => {
    const untracked = entry.startsWith('??');
    const [staged, unstaged] = [!untracked && entry[0] !== ' ', !untracked && entry[1] !== ' '];
    return { path: entry.slice(3), staged, unstaged, untracked };
  });
}
