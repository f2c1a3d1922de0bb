import type { Holes } from './holes';
import { freshScope, OverBudget, Session } from './scope';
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
  const session = new Session(surroundings, source);
  const scope = freshScope(session, surroundings.cwd, (start, end) => ({ start, end }));
  try {
    runner.readScript(source, dialect, scope);
    for (const read of session.deferred) read();
  } catch (error) {
    // A RangeError is the parser's stack running out.
    if (!(error instanceof OverBudget || error instanceof RangeError)) throw error;
    const message = error instanceof OverBudget ? error.message : 'it is nested too deeply';
    session.problems.push({ kind: 'budget', message, range: { start: 0, end: source.length } });
  }
  return { commands: session.commands, problems: session.problems, holes: session.holes };
}
