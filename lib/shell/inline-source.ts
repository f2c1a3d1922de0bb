import { InlineNames } from './inline-names';
import { MAX_ARGUMENT, splitOutside } from './inline-split';
import type { ScriptState } from './scope';

const LITERAL = /^[rbfu]{0,2}§(\d+)§$/i;
const ARGUMENT = /^(sys\.argv|argv|ARGV|process\.argv)\[(\d)\]$/;
const SETTING_OR_DEFAULT =
  /^(?:os\.(?:environ\.get|getenv)\(§\d+§, ?(.+)\)|process\.env\.\w+ ?(?:\|\||\?\?) ?(.+))$/;
const TOKEN = /"""|'''|["'`]|(?<=^|\s)(?:#|\/\/)/gm;

/** Python, JavaScript, Ruby, Perl or PHP with its strings lifted out, so that text is never taken for code. */
export class InlineSource {
  /** The code, without comments, each string replaced by `§index§`. */
  readonly code: string;
  readonly strings: string[] = [];
  /** The indices of strings in backticks. */
  readonly backticked: number[] = [];
  /** Where each string begins in the text. */
  readonly starts: number[] = [];
  /** Where each stretch of code begins, in `code` and in the text. */
  readonly #stretches: [number, number][] = [];
  readonly names: InlineNames;

  constructor(
    readonly text: string,
    private readonly session: ScriptState,
    private readonly given: string[] = [],
  ) {
    let code = '';
    let at = 0;
    for (;;) {
      this.#stretches.push([code.length, at]);
      TOKEN.lastIndex = at;
      const match = TOKEN.exec(text);
      code += text.slice(at, match?.index);
      if (!match) break;
      const comment = match[0] === '#' || match[0] === '//';
      const close = comment ? '\n' : match[0];
      const from = match.index + match[0].length;
      // A stray quote, as in a regular expression, must not hide the lines that follow.
      const oneLine = close === '"' || close === "'";
      for (at = from; at < text.length && !text.startsWith(close, at) && !(oneLine && text[at] === '\n'); ) {
        at += text[at] === '\\' && !comment ? 2 : 1;
      }
      if (comment) continue;
      if (close === '`') this.backticked.push(this.strings.length);
      const value = text.slice(from, at).replace(/\\(["'\\n])/g, (_, char) => (char === 'n' ? '\n' : char));
      this.starts.push(match.index);
      code += `§${this.strings.push(value) - 1}§`;
      if (text.startsWith(close, at)) at += close.length;
    }
    this.code = code;
    this.names = new InlineNames(this, session);
  }

  /** The mark for a string that the code does not spell out. */
  literal(text: string): string {
    return `§${this.strings.push(text) - 1}§`;
  }

  /** The offset in the text of an offset in `code`. */
  offsetOf(index: number): number {
    this.session.spend(this.#stretches.length / 64);
    const [inCode, inText] = this.#stretches.findLast(([start]) => start <= index) ?? [0, 0];
    return inText + index - inCode;
  }

  /** The arguments of the call whose name ends at `from`. Ruby and Perl may leave out the parentheses. */
  argumentsAt(from: number): string[] {
    this.session.spend(MAX_ARGUMENT);
    const text = this.code.slice(from, from + MAX_ARGUMENT).trimStart();
    return splitOutside(text.startsWith('(') ? text.slice(1) : text, ',');
  }

  /** The expression that a name was given; any other expression as it is. */
  definitionOf(expression: string): string {
    return this.names.expressionFor(expression) ?? expression;
  }

  /** The strings among some arguments. */
  stringsIn(text: string): string[] {
    return [...text.matchAll(/§(\d+)§/g)].map((match) => this.strings[Number(match[1])] ?? '');
  }

  /** The text that an expression stands for, with holes where it cannot be told. */
  valueOf(expression: string, depth = 0): string {
    const { holes, surroundings } = this.session;
    const text = expression.trim().replace(/^\$(?=\w)/, '');
    const unknown = () =>
      holes.add({ label: text.replace(/§\d+§/g, (mark) => `'${this.stringsIn(mark)[0]?.slice(0, 60)}'`) });
    this.session.spend(text.length + 16);
    if (depth > 6) return unknown();
    const inner = (part: string) => this.valueOf(part, depth + 1);

    if (LITERAL.test(text)) {
      const [value = ''] = this.stringsIn(text);
      this.session.spend(value.length);
      return value.replace(text.startsWith('f') ? /\{(\w+)\}/g : /[$#]\{(\w+)\}/g, (_, name) => inner(name));
    }
    const [, list, position] = ARGUMENT.exec(text) ?? [];
    const skipped = list === 'ARGV' ? 0 : list === 'process.argv' ? 2 : 1;
    if (list) return this.given[Number(position) - skipped] ?? unknown();
    const assigned = this.names.expressionFor(text);
    if (assigned !== undefined) return inner(assigned);
    for (const [operator, glue] of [
      ['+', ''],
      ['/', '/'],
    ] as const) {
      const parts = splitOutside(text, operator);
      if (parts.length > 1) return parts.map(inner).join(glue);
    }
    if (
      /\bhome(?:dir)?(?:\(\))?$|\bHOME$/.test(text) ||
      (/env/i.test(text) && this.stringsIn(text)[0] === 'HOME')
    ) {
      return surroundings.home;
    }
    // Only in a file, where what is unknown would not be held.
    const [, inPython, fallback = inPython] = (surroundings.open && SETTING_OR_DEFAULT.exec(text)) ?? [];
    if (fallback) return inner(fallback);
    if (/\b(?:tmpdir|gettempdir)\(\)$/.test(text)) return surroundings.tmp;
    if (/\b(?:mkdtemp(?:Sync)?|mktmpdir)\(/.test(text)) return `${surroundings.tmp}/tmp.XXXXXX`;
    if (/\b(?:cwd|getcwd)\(\)$/.test(text)) return '.';
    const call =
      /^(?:[\w.]*?\b(?:Path|join|resolve|expanduser|expand_path|abspath|realpath|str))?\((.*)\)$/.exec(text);
    return call
      ? splitOutside(call[1] ?? '', ',')
          .map(inner)
          .join('/')
      : unknown();
  }
}
