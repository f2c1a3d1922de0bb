import type { Holes } from './holes';
import { freshScope, OverBudget, type Scope, ScriptState } from './scope';
import type { Command, Dialect, Problem, Surroundings } from './types';
import { runner } from './walk';

export interface ShellReading {
  /** Every command that may run, in order, each wrapper before what it runs. */
  commands: Command[];
  /** What could not be read. Where there is any, `commands` is incomplete. */
  problems: Problem[];
  holes: Holes;
}

/** Works out what a script would run, without running any of it. */
export function readShell(
  source: string,
  surroundings: Surroundings,
  dialect: Dialect = 'posix',
): ShellReading {
  return readWith(source, surroundings, (scope) => runner.readScript(source, dialect, scope));
}

export interface ScriptFile {
  path: string;
  text: string;
  /** What runs it, such as `bash` or `python`. */
  program: string;
  args: string[];
  env: ReadonlyMap<string, string>;
  /** The host or container that it is sent to. */
  remote?: string | undefined;
}

/** Works out what a file would run. Ranges lie in its text, and branches that its arguments rule out are left out. */
export function readScriptFile(
  { path, text, program, args, env, remote }: ScriptFile,
  surroundings: Required<Surroundings>,
): ShellReading {
  const range = { start: 0, end: text.length };
  const reading = readWith(text, surroundings, (scope) => {
    scope.session.files.set(path, text);
    const words = [program, path, ...args].map((word) => ({ text: word, range }));
    runner.run(words, { range, env, stdin: undefined, redirects: [] }, { ...scope, remote });
  });
  return { ...reading, commands: reading.commands.slice(1) };
}

function readWith(source: string, surroundings: Surroundings, start: (scope: Scope) => void): ShellReading {
  const session = new ScriptState(surroundings, source);
  const scope = freshScope(session, surroundings.cwd, (start, end) => ({ start, end }));
  try {
    start(scope);
    for (const read of session.deferred) read();
  } catch (error) {
    // A RangeError is the parser's stack running out.
    if (!(error instanceof OverBudget || error instanceof RangeError)) throw error;
    const message = error instanceof OverBudget ? error.message : 'it is nested too deeply';
    session.problems.push({ kind: 'budget', message, range: { start: 0, end: source.length } });
  }
  return { commands: session.commands, problems: session.problems, holes: session.holes };
}
