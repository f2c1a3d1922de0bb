import { execFile } from 'node:child_process';
import type { Env } from '../folders';
import { fieldsOf } from './disk';

interface GitOptions {
  input?: Buffer;
  /** An index of our own, in place of the repository's. */
  index?: string;
}

/** Runs git and gives its output, or undefined if it failed or ran out of time. */
export type SafeGit = (args: string[], options?: GitOptions) => Promise<Buffer | undefined>;

const INHERITED = ['PATH', 'HOME', 'USERPROFILE', 'SystemRoot', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL'];
const ALWAYS_OFF = ['core.fsmonitor', 'core.splitIndex', 'log.showSignature', 'core.quotePath'];

/**
 * Git that takes no lock, calls no remote and starts no program that settings name: the agent may have
 * written those, and hooks run outside its sandbox. `userFilters` keeps those of the user's own settings.
 */
export function safeGit(cwd: string, from: Env, deadline: number, userFilters = false): SafeGit {
  function run(settings: string[][], args: string[], { input, index }: GitOptions = {}) {
    const env = Object.fromEntries([
      ...INHERITED.map((name) => [name, from[name]]),
      ...settings.flatMap(([key, value], n) => [
        [`GIT_CONFIG_KEY_${n}`, key],
        [`GIT_CONFIG_VALUE_${n}`, value],
      ]),
      ['GIT_CONFIG_COUNT', String(settings.length)],
      ['GIT_INDEX_FILE', index],
      ['GIT_OPTIONAL_LOCKS', '0'],
      ['GIT_NO_LAZY_FETCH', '1'],
      ['GIT_ALLOW_PROTOCOL', ''],
      ['LC_ALL', 'C'],
    ]);
    return new Promise<Buffer | undefined>((resolve) => {
      const timeout = deadline - Date.now();
      if (timeout <= 0) return resolve(undefined);
      const limits = { timeout, killSignal: 'SIGKILL', maxBuffer: 64 << 20 } as const;
      const { stdin } = execFile('git', args, { cwd, env, encoding: 'buffer', ...limits }, (error, output) =>
        resolve(error ? undefined : output),
      );
      stdin?.on('error', () => undefined).end(input);
    });
  }

  const overrides = run([], ['config', '--list', '--show-scope', '--name-only', '-z']).then((listing) => {
    if (!listing) return undefined;
    const fields = fieldsOf(listing);
    const isKept = (scope = '') => userFilters && ['global', 'system'].includes(scope);
    const filters = fields.filter((name, n) => name.startsWith('filter.') && !isKept(fields[n - 1]));
    // A name that is not UTF-8 could not be passed on, so its filter would stay on.
    if (!filters.every((name) => name.isWellFormed())) return undefined;
    return [['core.hooksPath', '/dev/null'], ...[...ALWAYS_OFF, ...filters].map((name) => [name, ''])];
  });
  return async (args, options) => {
    const settings = await overrides;
    return settings && run(settings, args, options);
  };
}
