import { isReference, isSecretName, looksRandom, NAME_HINT } from './names';
import { endOfRun, type Range } from './ranges';
import { hideValue, type Value, ValueReader } from './values';

const ASSIGNMENT =
  /(?<![\w.-])([\w.-]{2,100})(\\?["']\]?)?([ \t]{0,20}(?::=|=>|=(?![=~])|:(?![:/]))[ \t]{0,20})/g;
const SCHEME = /(?:Bearer|Basic|Token|Digest|Bot|ApiKey|Negotiate|OAuth|SSWS)[ \t]{1,5}/iy;
const COOKIE = /;? ?[\w.-]{1,100}=/y;
const RUN_AS_CODE = /(?:^|[;&|(\n]|\beval|sh -c|\bexec|\bsudo)[ \t]{0,5}["']?\$\{?(\w{1,100})/g;

/** Whether `NAME: word` or `name = word` gives a value, as in a config file, rather than source code or prose. */
function isSetting(text: string, nameStart: number, name: string, separator: string, value: Value): boolean {
  const word = text.slice(value.start, value.end);
  if (text[value.end] === '(' && !word.endsWith('$')) return false;
  if (/^[[{](?!REDACTED)/.test(word)) return false;
  if (looksRandom(word)) return true;
  const isExpression = /^[A-Za-z_]\w*[.[]|[,:]$/.test(word) || word.toLowerCase() === name.toLowerCase();
  if (separator === '=') return !/[a-z]/.test(name) || (!isExpression && text[nameStart - 1] !== '(');
  const before = text.slice(Math.max(0, nameStart - 40), nameStart);
  const alone =
    /(?:^|[\n'"])[ \t+-]*$/.test(before) && /^(?:\r?\n|["']| #|$)/.test(text.slice(value.end, value.end + 2));
  return alone && !isExpression && !isSecretName(word);
}

function cookies(text: string, start: number, ranges: Range[]): number {
  const values = /[^\s;&|<>()'"`\\]+/y;
  let position = start;
  for (;;) {
    const valueStart = endOfRun(COOKIE, text, position);
    if (valueStart === position) return position;
    position = endOfRun(values, text, valueStart);
    hideValue(text, { start: valueStart, end: position, literal: false }, ranges);
  }
}

const COOKIE_OPTION = /\bcurl\b[^\n;&|]{0,300}?[ \t](?:-[a-zA-Z]{0,6}b|--cookie)[ =]?["']?/g;

/** The cookies that `curl -b` sends, whatever their names. */
export function findCookieOptions(text: string, ranges: Range[]): void {
  if (!text.includes('curl')) return;
  for (const { index, 0: lead } of text.matchAll(COOKIE_OPTION)) cookies(text, index + lead.length, ranges);
}

/** Values given to a secret's name: variables, `--flag=`, headers, query strings, JSON, YAML and source code. */
export function findAssignments(text: string, ranges: Range[]): void {
  if (!NAME_HINT.test(text)) return;
  const reader = new ValueReader(text);
  let runAsCode: Set<string | undefined> | undefined;
  let done = 0;
  for (const { index, 0: whole, 1: name = '', 2: nameQuote, 3: separator = '' } of text.matchAll(
    ASSIGNMENT,
  )) {
    if (index < done || !NAME_HINT.test(name)) continue;
    const inQuery = separator === '=' && /[?&]/.test(text[index - 1] ?? '');
    if (!isSecretName(name) && !(inQuery && /^(?:key|sig|(?:x-\w+-)?signature)$/i.test(name))) continue;
    // `$TOKEN:x` and `${TOKEN:-x}` use the variable, and in `TOKEN= cmd` the next word is a program.
    if (/\$\{?$/.test(text.slice(Math.max(0, index - 2), index)) && separator.startsWith(':')) continue;
    if (/^=[ \t]/.test(separator) && !/["']/.test(text[index + whole.length] ?? '')) continue;
    if (separator === '=') {
      runAsCode ??= new Set(Array.from(text.matchAll(RUN_AS_CODE), (match) => match[1]));
      if (runAsCode.has(name)) continue;
    }

    let value = reader.read(index + whole.length);
    if (/cookie$/i.test(name)) {
      done = cookies(text, value.start, ranges);
      if (done > value.start) continue;
    }
    const afterScheme = separator === '=' && !value.quote ? value.start : endOfRun(SCHEME, text, value.start);
    const hasScheme = afterScheme > value.start;
    if (hasScheme) value = value.quote ? { ...value, start: afterScheme } : reader.read(afterScheme);
    if (!value.quote) {
      const isHeader = /^(?:x-|authorization$)/i.test(name) && reader.quoteAt(index) !== '';
      if (nameQuote)
        value.end = value.start + text.slice(value.start, value.end).search(/,|(?<!\$\{\w{1,100})\}|$/);
      const given = hasScheme || inQuery || isHeader || isSetting(text, index, name, separator, value);
      if (!given) {
        // A long run is read once, however many names lie inside it.
        if (value.end - value.start > 200) done = value.end - 200;
        continue;
      }
    }
    done = value.end;
    if (!isReference(text.slice(value.start, value.end))) hideValue(text, value, ranges);
  }
}
