import { applyBuiltin } from './builtins';
import { hasHole } from './holes';
import { quote } from './options';
import { noteFiles, outputOf } from './output';
import { baseName, resolvePath } from './paths';
import { freshScope, inPlace, locator, type Scope } from './scope';
import type { Command, Dialect, Inner, Range, Redirect, Word } from './types';
import { unwrap } from './unwrap';

/** What the shell gives a command besides its words. */
export interface Call {
  range: Range;
  env: ReadonlyMap<string, string>;
  stdin: string | undefined;
  heredoc?: Range;
  redirects: Redirect[];
  implied?: boolean;
}

function programOf(name: string): string {
  const base = baseName(name.replaceAll('\\', '/')) || name;
  return base.toLowerCase().replace(/\.(?:exe|cmd|bat|com)$|(?<=.)@[\w.^~-]+$/, '');
}

function describe([first, ...words]: Word[], call: Call, scope: Scope): Command {
  const name = first ?? { text: '', range: call.range };
  return {
    program: programOf(name.text),
    name,
    words,
    args: words.map(({ text }) => text),
    range: call.range,
    cwd: scope.cwd,
    env: call.env,
    stdin: call.stdin,
    heredoc: call.heredoc,
    redirects: call.redirects,
    remote: scope.remote,
    wrapper: false,
    implied: call.implied ?? false,
  };
}

/** Records commands whose words are expanded, and follows them into whatever they run in their turn. */
export class Runner {
  constructor(readonly readScript: (text: string, dialect: Dialect, scope: Scope) => string) {}

  run(words: Word[], call: Call, scope: Scope): string {
    const { session } = scope;
    const [name, ...rest] = words;
    const [hole, ...others] = session.holes.within(name?.text ?? '');
    if (name && hole?.guesses && others.length === 0 && hasHole(programOf(name.text))) {
      return session.nested(() =>
        (hole.guesses ?? [])
          .map((guess) => {
            const guessed = name.text
              .replace(/\uE000\d+\uE001/, () => guess)
              .split(/\s+/)
              .filter(Boolean);
            return this.run([...guessed.map((text) => ({ text, range: name.range })), ...rest], call, scope);
          })
          .join(''),
      );
    }
    const command = describe(words, call, scope);
    session.record(command);
    const output = session.nested(() => this.follow(command, scope));
    noteFiles(command, output, session);
    return command.redirects.some(({ mode }) => mode !== 'read') && !scope.captured ? '' : output;
  }

  /** The redirections of a compound command, or of none. */
  redirect(output: string, redirects: Redirect[], range: Range, scope: Scope): string {
    if (redirects.length === 0) return '';
    const command = describe([], { range, env: new Map(), stdin: undefined, redirects }, scope);
    scope.session.record(command);
    noteFiles(command, output, scope.session);
    return output;
  }

  /** What `< path` supplies. */
  contentOf(path: string, range: Range, scope: Scope): string {
    const words = ['cat', path].map((text) => ({ text, range }));
    const call = { range, env: new Map(), stdin: undefined, redirects: [] };
    return outputOf(describe(words, call, scope), scope.session);
  }

  private follow(command: Command, scope: Scope): string {
    const { session } = scope;
    const called = session.functions.get(command.name.text);
    if (called) {
      const params = scope.variables.get('@');
      scope.variables.set('@', command.args);
      const output = inPlace(scope, { stdin: command.stdin }, called);
      if (params) scope.variables.set('@', params);
      else scope.variables.delete('@');
      // The definition may have been skipped or undone, so a program of this name is followed as well.
      return output + this.followProgram(command, scope, '');
    }
    const alias = session.aliases.get(command.name.text);
    if (alias !== undefined) {
      session.aliases.delete(command.name.text);
      const script = { text: [alias, ...command.args.map(quote)].join(' '), range: command.range };
      this.enter({ script, sameShell: true }, command, scope);
      session.aliases.set(command.name.text, alias);
    }
    const [action] = command.words.filter(({ text }) => text !== '--');
    if (command.program === 'trap' && action && !action.text.startsWith('-')) {
      session.deferred.push(() => this.enter({ script: action, sameShell: true }, command, scope));
    }
    applyBuiltin(command, scope);
    return this.followProgram(command, scope);
  }

  private followProgram(command: Command, scope: Scope, ownOutput?: string): string {
    const { inners, wrapper } = unwrap(command, scope.session);
    command.wrapper = wrapper && inners.length > 0;
    const output = inners.map((inner) => this.enter(inner, command, scope)).join('');
    return command.wrapper ? output : (ownOutput ?? outputOf(command, scope.session));
  }

  private enter(inner: Inner, outer: Command, scope: Scope): string {
    const { session } = scope;
    const { home } = session.surroundings;
    const remote = inner.remote ?? scope.remote;
    const start = inner.remote === undefined ? scope.cwd : home;
    const cwd = inner.cwd === undefined ? start : resolvePath(inner.cwd, start, home);
    const env = new Map([...(inner.remote === undefined ? outer.env : []), ...(inner.env ?? [])]);
    session.spend(env.size);

    if ('words' in inner) {
      if (inner.words.length === 0) return '';
      const [first] = inner.words;
      const range = inner.implied && first ? first.range : outer.range;
      const call = { range, env, stdin: outer.stdin, redirects: [], implied: inner.implied ?? false };
      return this.run(
        inner.words,
        call,
        cwd === scope.cwd && remote === scope.remote ? scope : { ...scope, cwd, remote },
      );
    }

    const { text, range } = inner.script;
    session.spend(text.length);
    const locate = locator(session.source, text, range);
    const stdin = outer.stdin === text ? undefined : outer.stdin;
    const read = (shell: Scope) => this.readScript(text, inner.dialect ?? 'posix', shell);
    if (inner.sameShell) return inPlace(scope, { locate, stdin }, read);

    // A new shell sees only what was exported.
    const shell = { ...freshScope(session, cwd, locate), stdin, remote, captured: scope.captured };
    for (const [name, value] of env) {
      shell.variables.set(name, [value]);
      shell.exported.add(name);
    }
    if (inner.params) {
      shell.variables.set('0', inner.params.slice(0, 1));
      shell.variables.set('@', inner.params.slice(1));
    }
    return read(shell);
  }
}
