import { hasHole } from './holes';
import { resolvePath } from './paths';
import type { Runner } from './run';
import type { Scope } from './scope';
import type { Dialect, Word } from './types';

const CLOSERS: Record<string, string> = { '(': ')', '{': '}' };
const KEYWORD =
  /^(?:if|else|elseif|foreach|for|while|do|try|catch|finally|function|param|switch|return|&|\.)$/i;
const COMPARISON = /^-(?:eq|ne|gt|ge|lt|le|(?:not)?(?:like|match|contains))$/i;
/** The reader has already put the call's first argument in place of its brackets. */
const DOTNET_DELETE = /^\[(?:System\.)?IO\.(Directory|File)\]::Delete(.+)$/is;
const VARIABLE = { powershell: /\$\{?((?:env:)?\w+)\}?/iy, cmd: /%(\w+)%/y };

/** Reads PowerShell and `cmd` far enough to tell commands, pipes, blocks and variables apart. */
class WindowsReader {
  #at = 0;
  /** Words that begin with a string, a variable or a bracket: values, unless `&` calls them. */
  readonly #expressions = new WeakSet<Word>();

  constructor(
    private readonly text: string,
    private readonly dialect: 'powershell' | 'cmd',
    private readonly scope: Scope,
    private readonly runner: Runner,
  ) {}

  block(closer?: string, input?: string): string {
    const { text, scope } = this;
    let output = '';
    let stdin = input;
    let words: Word[] = [];
    const finish = (piped: boolean): void => {
      const printed = this.run(words, stdin);
      stdin = piped ? printed : undefined;
      if (!piped) output += printed;
      if (piped) scope.variables.set('_', [printed.trim()]);
      words = [];
    };
    while (this.#at < text.length && text[this.#at] !== closer) {
      const char = text[this.#at] ?? '';
      if (char === '#' && this.dialect === 'powershell') {
        this.#at = text.indexOf('\n', this.#at) + 1 || text.length;
        finish(false);
      } else if (';\n|&)}'.includes(char)) {
        const doubled = text[this.#at + 1] === char && '|&'.includes(char);
        this.#at += doubled ? 2 : 1;
        finish(char === '|' && !doubled);
      } else if (/[\s,]/.test(char)) this.#at++;
      else words.push(this.word());
    }
    if (closer && this.#at >= text.length) this.fault(`no closing ${closer}`);
    this.#at++;
    finish(false);
    return output.trim();
  }

  private fault(message: string): void {
    this.scope.session.problems.push({
      kind: 'syntax',
      message,
      range: this.scope.locate(0, this.text.length),
    });
  }

  private word(): Word {
    const { text } = this;
    const start = this.#at;
    const posh = this.dialect === 'powershell';
    let value = '';
    let quote = '';
    while (this.#at < text.length) {
      const char = text[this.#at] ?? '';
      const redirects = char === '&' && text[this.#at - 1] === '>';
      if (!quote && !redirects && /[\s,;|&)}]/.test(char)) break;
      const variable = quote === "'" ? undefined : this.variable();
      if (variable !== undefined) {
        value += variable;
        continue;
      }
      this.#at++;
      const substitutes = char === '(' && text[this.#at - 2] === '$' && quote === '"';
      if (char === quote) quote = '';
      else if (!quote && (char === '"' || (posh && char === "'"))) quote = char;
      else if (quote !== "'" && char === (posh ? '`' : '^')) value += text[this.#at++]?.trim() ?? '';
      else if (substitutes || (!quote && CLOSERS[char])) {
        const output = this.scope.session.nested(() => this.block(CLOSERS[char]));
        value = value.replace(/[$@]$/, '') + (char === '(' ? output : '');
      } else value += char;
    }
    if (quote) this.fault('unterminated quote');
    this.scope.session.spend(value.length);
    const word = { text: value, range: this.scope.locate(start, Math.min(this.#at, text.length)) };
    const called = /(?:^|[^&])& *$/.test(text.slice(Math.max(start - 4, 0), start));
    if (posh && !called && /[$'"([@]/.test(text[start] ?? '')) this.#expressions.add(word);
    return word;
  }

  private variable(): string | undefined {
    const pattern = VARIABLE[this.dialect];
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (!match) return undefined;
    this.#at = pattern.lastIndex;
    const name = (match[1] ?? '').replace(/^env:/i, '').toUpperCase();
    if (/^ *=/.test(this.text.slice(this.#at, this.#at + 8)) || /^(?:TRUE|FALSE|NULL)$/.test(name))
      return `$${name}`;
    if (name === 'PWD' || name === 'CD') return this.scope.cwd;
    const value = this.scope.variables.get(name)?.[0] ?? this.scope.session.holes.add({ label: match[0] });
    this.scope.session.spend(value.length);
    return value;
  }

  private run(words: Word[], stdin: string | undefined): string {
    const { scope } = this;
    const [first, second] = words;
    if (!first) return '';
    const assignment = /^\$(\w+)(=?)/.exec(first.text);
    if (assignment && (assignment[2] || second?.text === '=')) {
      const attached = { ...first, text: first.text.slice(assignment[0].length) };
      const value = assignment[2] ? [attached, ...words.slice(1)] : words.slice(2);
      const plain = value.length === 1 && !/^\w+-\w+$/.test(value[0]?.text ?? '');
      const text = plain ? (value[0]?.text ?? '') : scope.session.nested(() => this.run(value, stdin)).trim();
      scope.variables.set(assignment[1] ?? '', [text]);
      return '';
    }
    if (this.dialect === 'cmd' && /^(?:if|for)$/i.test(first.text)) {
      const body = words.findIndex(({ text }) => /^(?:do|exist)$/i.test(text));
      const rest = words.slice(body + (/^do$/i.test(words[body]?.text ?? '') ? 1 : 2));
      return scope.session.nested(() => this.run(rest, stdin));
    }
    if (KEYWORD.test(first.text) || first.text === '') return '';
    const [, type, deleted] = DOTNET_DELETE.exec(first.text) ?? [];
    if (deleted) {
      const texts = ['Remove-Item', deleted, ...(type?.toLowerCase() === 'directory' ? ['-Recurse'] : [])];
      return this.run(
        texts.map((text) => ({ ...first, text })),
        stdin,
      );
    }
    if (this.#expressions.has(first) || (hasHole(first.text) && COMPARISON.test(second?.text ?? '')))
      return first.text;

    const from = first.range.start;
    const { home } = scope.session.surroundings;
    const redirects = words.flatMap(({ text, range }, i) => {
      const [, operator, attached] = /^[\d*]?(>>?)(?!&)(.*)$/s.exec(text) ?? [];
      const target = attached || words[i + 1]?.text;
      if (!operator || !target || /^(?:nul|\$NULL)$/i.test(target)) return [];
      return {
        mode: operator === '>' ? 'write' : 'append',
        path: resolvePath(target, scope.cwd, home),
        range,
      } as const;
    });
    const kept = words.filter(
      ({ text }, i) => !/^[\d*]?>/.test(text) && !/^[\d*]?>>?$/.test(words[i - 1]?.text ?? ''),
    );
    const range = { start: from, end: words.at(-1)?.range.end ?? from };
    const name =
      this.dialect === 'powershell' ? (ALIASES.get(first.text.toLowerCase()) ?? first.text) : first.text;
    return this.runner.run(
      [{ ...first, text: name }, ...kept.slice(1)],
      { range, env: new Map(), stdin, redirects },
      scope,
    );
  }
}

const ALIASES = new Map([
  ...['rm', 'del', 'erase', 'rd', 'rmdir'].map((alias) => [alias, 'Remove-Item'] as const),
  ['ls', 'Get-ChildItem'],
  ['dir', 'Get-ChildItem'],
  ['where', 'Where-Object'],
  ['?', 'Where-Object'],
]);

export function readWindows(
  text: string,
  dialect: Exclude<Dialect, 'posix'>,
  scope: Scope,
  runner: Runner,
): string {
  return new WindowsReader(text, dialect, scope, runner).block(undefined, scope.stdin);
}
