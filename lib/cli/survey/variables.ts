import { join } from 'node:path';
import type { Act } from '@/lib/judges/tool-call/report';
import { isDotenvPath } from '@/lib/masking/names';
import { hasHole } from '@/lib/shell/holes';
import { type Machine, textOf } from './machine';

export interface Value {
  text: string;
  /** Such as `DATABASE_URL in .env`. */
  source: string;
}

/** What surrounds a command. */
export interface Around {
  /** Settings files that were loaded by name, in order. */
  loaded: string[];
  /** The program that the command stands for a part of, with what it imports. */
  code?: string;
  inTests?: boolean;
}

export function readDotenv(path: string): Map<string, string> {
  const lines = (textOf(path) ?? '').matchAll(
    /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|(\S*))/gm,
  );
  return new Map(
    [...lines].map(([, name = '', ...values]) => [name, values.find((value) => value !== undefined) ?? '']),
  );
}

/** The variable that a label such as `${NAME}` stands for. */
export const variableIn = (label: string): string | undefined =>
  /^\$\{?(\w+)(?::?\?[^}]*)?\}?$/.exec(label)?.[1];

/** The settings files that commands load by name: `source .env.test`, `dotenv -e .env.ci`, `--env-file=.env`. */
export function loadedBy(acts: Act[], { inspection }: Machine): string[] {
  return acts.flatMap(({ shell }) => {
    if (!shell) return [];
    const { program, args, cwd } = shell.command;
    const loads = ['source', '.', 'dotenv', 'dotenvx', 'env-cmd', 'cat', 'grep'].includes(program);
    const named = args.filter(
      (arg, i) => loads || arg.startsWith('--env-file') || args[i - 1] === '--env-file',
    );
    const files = named.map((arg) => arg.replace(/^--[\w-]+=/, '')).filter(isDotenvPath);
    return files.map((file) => inspection.places.resolve(file, cwd));
  });
}

/** The variables as one command would see them. */
export class Variables {
  constructor(
    private readonly machine: Machine,
    private readonly shell: NonNullable<Act['shell']>,
    /** Files that were loaded by name, the last first. */
    private readonly loaded: string[],
    /** Files that the tool loads by itself, which yield to the environment. */
    private readonly defaults: string[],
  ) {}

  /** Every value that it may have: whether a loaded file overrides the environment is up to the loader. */
  all(name: string, depth = 0): Value[] {
    const own = this.shell.command.env.get(name);
    if (own !== undefined && (depth === 0 || !hasHole(own))) {
      const filled = this.fill(own, depth + 1);
      return filled ? [{ text: filled.text, source: hasHole(own) ? filled.source : name }] : [];
    }
    const inherited = this.machine.env[name];
    const values = inherited ? [{ text: inherited, source: `${name} in the environment` }] : [];
    const { cwd } = this.shell.command;
    const folders = [cwd, this.machine.inspection.places.workspace];
    const defaults = inherited
      ? []
      : folders.flatMap((folder) => this.defaults.map((file) => join(folder, file)));
    for (const file of [...this.loaded, ...defaults]) {
      const settings = readDotenv(file);
      const text = settings
        .get(name)
        ?.replace(/\$\{(\w+)\}/g, (whole, inner) => this.machine.env[inner] ?? settings.get(inner) ?? whole);
      if (text)
        return [{ text, source: `${name} in ${this.machine.inspection.places.display(file)}` }, ...values];
    }
    return values;
  }

  get(name: string): Value | undefined {
    return this.all(name)[0];
  }

  /** A word with its variables filled in. Undefined if part of it stays unknown. */
  fill(word: string, depth = 0): Value | undefined {
    let source = 'the command';
    let text = word;
    for (const hole of this.shell.holes.within(word)) {
      const name = variableIn(hole.label) ?? /^\$\{(\w+):?-/.exec(hole.label)?.[1];
      const [value] = name && depth < 3 ? this.all(name, depth + 1) : [];
      const filled =
        value?.text ?? (hole.label.includes('-') && hole.guesses?.length === 1 ? hole.guesses[0] : undefined);
      if (filled === undefined) return undefined;
      source = value?.source ?? source;
      text = text.replace(/\uE000\d+\uE001/, () => filled);
    }
    return { text, source };
  }
}
