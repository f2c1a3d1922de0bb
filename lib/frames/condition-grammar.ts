/*
 * condition  = all ("||" all)*
 * all        = term ("&&" term)*
 * term       = "!"* "(" condition ")" | "!"+ path | operand comparator operand | path
 * operand    = path | number | string | "true" | "false" | "null"
 * path       = name ("." name | "[" (integer | string) "]")*
 * comparator = "===" | "!==" | "==" | "!=" | "<=" | ">=" | "<" | ">"
 */

const COMPARATORS = ['===', '!==', '==', '!=', '<=', '>=', '<', '>'] as const;
export type Comparator = (typeof COMPARATORS)[number];

export type Path = { path: string[]; source: string };
export type Operand = Path | { literal: string | number | boolean | null };
export type Condition =
  | { type: 'any' | 'all'; parts: Condition[] }
  | { type: 'not'; part: Condition }
  | { type: 'flag'; operand: Path }
  | { type: 'compare'; comparator: Comparator; left: Operand; right: Operand };

const MAX_DEPTH = 32;
const SPACE = /\s*/y;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/uy;
const INDEX = /\d+/y;
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/y;
const KEYWORDS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

const unquote = (quoted: string): string =>
  quoted
    .slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex: string | undefined, char: string) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[char] ?? char),
    );

/** Each method gives undefined where the text leaves the grammar. */
class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  whole(): Condition | undefined {
    const condition = this.condition(0);
    this.match(SPACE);
    return this.at === this.text.length ? condition : undefined;
  }

  private condition(depth: number): Condition | undefined {
    return this.joined('any', '||', () => this.joined('all', '&&', () => this.term(depth)));
  }

  private joined(type: 'any' | 'all', joiner: string, next: () => Condition | undefined) {
    const parts: Condition[] = [];
    do {
      const part = next();
      if (!part) return undefined;
      parts.push(part);
    } while (this.take(joiner));
    return parts.length === 1 ? parts[0] : { type, parts };
  }

  private term(depth: number): Condition | undefined {
    let negations = 0;
    while (this.take('!')) negations++;
    const signed = (part: Condition): Condition => (negations % 2 === 1 ? { type: 'not', part } : part);
    if (this.take('(')) {
      const inner = depth < MAX_DEPTH ? this.condition(depth + 1) : undefined;
      return inner && this.take(')') ? signed(inner) : undefined;
    }
    const left = this.operand();
    if (!left) return undefined;
    // `!a === b` means different things to different readers, so it is left outside the grammar.
    const comparator = negations === 0 ? COMPARATORS.find((symbol) => this.take(symbol)) : undefined;
    if (!comparator) return 'path' in left ? signed({ type: 'flag', operand: left }) : undefined;
    const right = this.operand();
    return right && { type: 'compare', comparator, left, right };
  }

  private operand(): Operand | undefined {
    this.match(SPACE);
    const start = this.at;
    const quoted = this.match(STRING);
    if (quoted) return { literal: unquote(quoted) };
    const number = this.match(NUMBER);
    if (number) return { literal: Number(number) };
    const name = this.match(NAME);
    if (!name) return undefined;
    const keyword = KEYWORDS.get(name);
    if (keyword !== undefined) return { literal: keyword };
    const path = [name];
    while (this.text[this.at] === '.' || this.text[this.at] === '[') {
      const key = this.text[this.at++] === '.' ? this.match(NAME) : this.subscript();
      if (key === undefined) return undefined;
      path.push(key);
    }
    return { path, source: this.text.slice(start, this.at) };
  }

  private subscript(): string | undefined {
    const quoted = this.match(STRING);
    const key = quoted ? unquote(quoted) : this.match(INDEX);
    return this.take(']') ? key : undefined;
  }

  private take(symbol: string): boolean {
    this.match(SPACE);
    if (!this.text.startsWith(symbol, this.at)) return false;
    this.at += symbol.length;
    return true;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }
}

/** Undefined for prose, and for anything else outside the grammar. */
export const parseCondition = (text: string): Condition | undefined => new Parser(text).whole();
