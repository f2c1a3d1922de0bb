import { Holes } from './holes';
import { baseName } from './paths';
import type { Command, Problem, Range, Surroundings } from './types';

const MAX_DEPTH = 100;
const MAX_COMMANDS = 5000;
const MAX_ARGUMENTS = 20_000;

export class OverBudget extends Error {}

/** All that one reading of a script gathers, and the budget that keeps its cost linear. */
export class ScriptState {
  readonly commands: Command[] = [];
  readonly problems: Problem[] = [];
  readonly holes = new Holes();
  /** What the script itself has put in files, by path. */
  readonly files = new Map<string, string>();
  /** The other names that `mv` and `ln` have given to paths. */
  readonly pathAliases: { alias: string; original: string; moved: boolean }[] = [];
  readonly aliases = new Map<string, string>();
  readonly functions = new Map<string, (scope: Scope) => string>();
  /** Traps and function bodies, which are read last. */
  readonly deferred: (() => void)[] = [];
  #depth = 0;
  #arguments = 0;
  #work: number;

  constructor(
    readonly surroundings: Surroundings,
    readonly source: string,
  ) {
    this.#work = 2_000_000 + 8 * source.length;
  }

  spend(units: number): void {
    this.#work -= units;
    if (this.#work < 0) throw new OverBudget('it is too large, or expands to too much text');
  }

  record(command: Command): void {
    this.#arguments += command.args.length + command.redirects.length;
    if (this.#arguments > MAX_ARGUMENTS) throw new OverBudget('it has too many arguments');
    if (this.commands.push(command) > MAX_COMMANDS) throw new OverBudget('it runs too many commands');
    this.spend(command.cwd.length * (command.args.length + 1) + (command.stdin?.length ?? 0));
    for (const arg of command.args) this.spend(arg.length + 1);
  }

  nested<T>(read: () => T): T {
    if (++this.#depth > MAX_DEPTH) throw new OverBudget('it is nested too deeply');
    this.spend(4);
    const result = read();
    this.#depth--;
    return result;
  }
}

/** The state of one shell. */
export interface Scope {
  session: ScriptState;
  /** Every value is a list, as an array's is; `@` holds the positional parameters. */
  variables: Map<string, string[]>;
  exported: Set<string>;
  cwd: string;
  stdin: string | undefined;
  /** Its output goes to another command or a variable. */
  captured: boolean;
  /** In a pipeline or the background. */
  forked: boolean;
  remote: string | undefined;
  /** Turns offsets in the script being read into offsets in the outermost one. */
  locate(start: number, end: number): Range;
}

export function freshScope(session: ScriptState, cwd: string, locate: Scope['locate']): Scope {
  const { home, tmp } = session.surroundings;
  const known = {
    HOME: home,
    USERPROFILE: home,
    USER: baseName(home),
    TMPDIR: tmp,
    TEMP: tmp,
    TMP: tmp,
    XDG_CONFIG_HOME: `${home}/.config`,
    XDG_DATA_HOME: `${home}/.local/share`,
    XDG_STATE_HOME: `${home}/.local/state`,
    XDG_CACHE_HOME: `${home}/.cache`,
    CODEX_HOME: `${home}/.codex`,
    CLAUDE_CONFIG_DIR: `${home}/.claude`,
    CLAUDE_PROJECT_DIR: session.surroundings.root,
    DOORWARD_DATA_DIR: `${home}/.local/share/doorward`,
    HISTFILE: `${home}/.bash_history`,
    IFS: ' ',
  };
  return {
    session,
    variables: new Map(Object.entries(known).map(([name, value]) => [name, [value]])),
    exported: new Set(),
    cwd,
    stdin: undefined,
    captured: false,
    forked: false,
    remote: undefined,
    locate,
  };
}

export function subshell(scope: Scope, changes: Partial<Scope> = {}): Scope {
  scope.session.spend(scope.variables.size + scope.exported.size);
  return { ...scope, variables: new Map(scope.variables), exported: new Set(scope.exported), ...changes };
}

/** Runs in the same shell with other streams or offsets, keeping its changes to variables and folder. */
export function inPlace(scope: Scope, changes: Partial<Scope>, read: (scope: Scope) => string): string {
  const inner = { ...scope, ...changes };
  const output = read(inner);
  scope.cwd = inner.cwd;
  return output;
}

/** Reads a part that may or may not run. Whatever it changes is unknown afterwards. */
export function perhaps(scope: Scope, read: (scope: Scope) => string): string {
  const { holes } = scope.session;
  const branch = subshell(scope);
  const output = read(branch);
  for (const [name, value] of branch.variables) {
    const before = scope.variables.get(name);
    if (before === value || before?.join(' ') === value.join(' ')) continue;
    const guesses = [before, value].flatMap((values) => values?.join(' ') ?? []);
    scope.variables.set(name, [holes.add({ label: `$${name}`, guesses })]);
  }
  if (branch.cwd !== scope.cwd) scope.cwd = holes.add({ label: '$PWD' });
  return output;
}

/** Offsets for a script found in a word: exact if the word holds it as it is, else the word's own. */
export function locator(source: string, script: string, range: Range): Scope['locate'] {
  const small = range.end - range.start - script.length < 256;
  const at = small ? source.slice(range.start, range.end).indexOf(script) : -1;
  if (at < 0) return () => range;
  return (start, end) => ({ start: range.start + at + start, end: range.start + at + end });
}
