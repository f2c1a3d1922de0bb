import { endOfRun, type Range } from './ranges';

/** A value as it is written: its inside, and the quote around it. */
export interface Value {
  start: number;
  end: number;
  quote: '' | '"' | "'";
  /** The shell expands nothing in it. */
  literal: boolean;
  /** It is a field or a file's content, where no shell reads it. */
  data?: boolean;
}

const BARE_VALUE = /[^\s;&|<>()'"`\\]+/y;
const LONGEST_QUOTED = 8192;

/** Reads the values in one text, following its quotes so that a closing quote is never taken for an opening one. */
export class ValueReader {
  private position = 0;
  private open = '';

  constructor(private readonly text: string) {}

  /** The quote that is open just before `index`. Asked in rising order, it reads the text once. */
  quoteAt(index: number): string {
    const { text } = this;
    for (; this.position < index; this.position++) {
      const char = text[this.position];
      if (char === '\\' && this.open !== "'") this.position++;
      else if (char === this.open) this.open = '';
      else if (this.open === '' && (char === '"' || (char === "'" && !this.isApostrophe()))) this.open = char;
    }
    return this.open;
  }

  private isApostrophe(): boolean {
    return /^[A-Za-z]'(?:s|t|d|m|re|ve|ll) /.test(
      this.text.slice(Math.max(0, this.position - 1), this.position + 4),
    );
  }

  read(index: number): Value {
    const { text } = this;
    const outer = this.quoteAt(index);
    const escaped = text[index] === '\\';
    const quote = text[escaped ? index + 1 : index];
    if (quote !== '"' && quote !== "'") {
      return { start: index, end: endOfRun(BARE_VALUE, text, index), quote: '', literal: false };
    }
    const start = index + (escaped ? 2 : 1);
    const end = escaped || outer !== quote ? this.closing(start, quote, escaped, outer) : undefined;
    if (end !== undefined) return { start, end, quote, literal: quote === "'" && outer === '' };
    return { start, end: endOfRun(BARE_VALUE, text, start), quote, literal: false };
  }

  private closing(start: number, quote: string, escaped: boolean, outer: string): number | undefined {
    const { text } = this;
    const limit = Math.min(text.length, start + LONGEST_QUOTED);
    for (let index = start; index < limit; index++) {
      const char = text[index];
      if (char === '\\' && escaped && text[index + 1] === quote) return index;
      if (char === '\\' && quote === '"') index++;
      else if (char === quote) return index;
      else if (char === '\n' || char === outer) return undefined;
    }
    return undefined;
  }
}

const SUBSTITUTION = /\$\(|`|[<>]\(/;
const COMMAND_LIKE = /[;&|<>]|\s[-/~$*]/;
const INJECTION_LIKE = /(?:[;|]|&&) ?[a-z]{2,20} (?:[-/~]|https?:)|^[a-z]{2,20} -[a-zA-Z-]{1,20} [/~]/;
const KEPT_ALWAYS = /\$\{\{?[^{}]{0,200}(?:\}+|$)|[;&|<>()'"\r\n]+/.source;
const KEPT = new RegExp(String.raw`${KEPT_ALWAYS}|\$(?:[A-Za-z_]\w*|[\d@*{])`, 'g');
const KEPT_IN_LITERAL = new RegExp(String.raw`${KEPT_ALWAYS}|^\$[A-Z_]+$`, 'g');

/** Hides the literal parts of a secret value. Substitutions, variables, operators and commands stay in view. */
export function hideValue(
  text: string,
  { start, end, literal, data }: Omit<Value, 'quote'>,
  ranges: Range[],
): void {
  let value = text.slice(start, end);
  // A bare value stops at a bracket, which leaves the `$` of a substitution as its last character.
  if (value.endsWith('$') && text[end] === '(') value = value.slice(0, -1);
  const code = value.search(SUBSTITUTION);
  if (code >= 0) value = value.slice(0, code);
  const words = value.replace(/\$\{\{[^{}]{0,200}\}\}/g, 'x').trim();
  if (/\s/.test(words) && (data ? INJECTION_LIKE : COMMAND_LIKE).test(words))
    value = /^[^\s;&|]+(?=[;&|])/.exec(value)?.[0] ?? '';

  let from = 0;
  const hidePiece = (to: number) => {
    const piece = value.slice(from, to);
    if (/[\p{L}\p{N}]/u.test(piece)) {
      const lead = piece.length - piece.trimStart().length;
      ranges.push({ start: start + from + lead, end: start + from + piece.trimEnd().length });
    }
  };
  for (const kept of value.matchAll(literal ? KEPT_IN_LITERAL : KEPT)) {
    hidePiece(kept.index);
    from = kept.index + kept[0].length;
  }
  hidePiece(value.length);
}
