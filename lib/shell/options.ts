const wordSets = new Map<string, Set<string>>();

/** Whether a space-separated list from the source code holds the word. A list costs nothing until it is used. */
export function listed(list: string, word: string | undefined): boolean {
  if (!word) return false;
  let words = wordSets.get(list);
  if (!words) {
    words = new Set(list.split(/\s+/));
    wordSets.set(list, words);
  }
  return words.has(word);
}

/** A command line read in the way of getopt. */
export class Options {
  readonly operands: string[] = [];
  /** The index of each operand among the arguments. */
  readonly positions: number[] = [];
  /** How many operands come before `--`, if there is one. */
  readonly dashesAt: number | undefined;
  readonly #flags: { flag: string; value: string | undefined }[] = [];

  /**
   * @param valued the flags that take a value, space-separated
   * @param leading stop reading flags at the first operand, as a wrapper does
   */
  constructor(args: readonly string[], valued = '', leading = false) {
    let open = true;
    for (let i = 0; i < args.length; i++) {
      const arg = args[i] ?? '';
      if (open && arg === '--') {
        open = false;
        this.dashesAt = this.operands.length;
      } else if (!open || !arg.startsWith('-') || arg === '-') {
        this.operands.push(arg);
        this.positions.push(i);
        if (leading) open = false;
      } else if (listed(valued, arg)) this.#flags.push({ flag: arg, value: args[++i] });
      else if (arg.startsWith('--')) {
        const equals = arg.indexOf('=');
        const flag = equals < 0 ? arg : arg.slice(0, equals);
        this.#flags.push({ flag, value: equals < 0 ? undefined : arg.slice(equals + 1) });
      } else {
        for (let at = 1; at < Math.min(arg.length, 32); at++) {
          const flag = `-${arg[at]}`;
          const takesValue = listed(valued, flag);
          this.#flags.push({ flag, value: takesValue ? arg.slice(at + 1) || args[++i] : undefined });
          if (takesValue) break;
        }
      }
    }
  }

  has(flags: string): boolean {
    return this.#flags.some(({ flag }) => listed(flags, flag));
  }

  /** Like `has`, and also true of an abbreviation such as `--har`, which git and GNU tools accept. */
  means(flags: string): boolean {
    return (
      this.has(flags) || this.#flags.some(({ flag }) => flag.length > 2 && ` ${flags}`.includes(` ${flag}`))
    );
  }

  values(flags: string): string[] {
    return this.#flags.flatMap(({ flag, value }) =>
      value !== undefined && listed(flags, flag) ? value : [],
    );
  }

  value(flags: string): string | undefined {
    return this.values(flags).at(-1);
  }
}

export const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
