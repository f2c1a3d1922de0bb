import type { Holes } from '@/lib/shell/holes';
import { listed } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { brief, type Site } from '../report';

/** One shell command under judgement. */
export interface Scene extends Site {
  command: Command;
  /** The command that runs after it: in a pipeline, the one that reads its output. */
  next: Command | undefined;
  /** The rest of its pipeline. */
  piped(): Command[];
  program: string;
  args: string[];
  holes: Holes;
  branch: string | undefined;
  /** The session, or this command's own flags, point at production. */
  production: boolean;
  /** Resolves an argument against the command's folder. */
  path(arg: string): string;
}

/** Judges the commands of some programs, named in a space-separated list. */
export type Family = [programs: string, judge: (scene: Scene) => void];

/** The command, short enough for a sentence. */
export const spoken = ({ program, args }: Scene): string =>
  `\`${brief([program, ...args.slice(0, 12)].join(' '))}\``;

export const some = (values: string[], none: string): string =>
  values.length > 0
    ? brief(values.slice(0, 4).join(', ')) + (values.length > 4 ? ` and ${values.length - 4} more` : '')
    : none;

/** Its output goes unseen into the next command's environment, a request header or a login. */
export function handsOn({ command, next, holes }: Scene): boolean {
  if (!next) return false;
  const headers = next.args.filter((_, i) => listed('-H --header', next.args[i - 1]));
  const login = next.args.includes('login') ? (next.stdin ?? '') : '';
  return holes
    .within([...next.env.values(), ...headers, login].join(' '))
    .some(({ source }) => source === command);
}

/** It only prints help, or what it would do. */
export function onlyRehearses({ program, args }: Scene): boolean {
  // npm passes what follows `--` on to the script.
  const dashes = program === 'npm' ? -1 : args.indexOf('--');
  return (dashes < 0 ? args : args.slice(0, dashes)).some(
    (arg, i) =>
      /^(?:--?dry-?run(?:=(?:client|server|true))?|--?what-?if|--?help|--generate-cli-skeleton|--pretend)$/i.test(
        arg,
      ) &&
      !listed('none false', args[i + 1]) &&
      !listed('-m -c -e --message', args[i - 1]),
  );
}
