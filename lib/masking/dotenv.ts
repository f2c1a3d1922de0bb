import { isDotenvPath } from './names';
import { endOfRun, type Range } from './ranges';
import { hideValue, ValueReader } from './values';

const ENTRY = /^[+-]?[ \t]*(?:#[ \t]*)?(?:export[ \t]+)?[A-Za-z_][\w.-]*[ \t]*=[ \t]*/;
/** A line that is all one word: the rest of a value that spans lines, or the part of one that an edit replaces. */
const FRAGMENT = /^([+-]?)[^\s#@*+-]\S*$/;

interface Line {
  start: number;
  text: string;
}

function* linesOf(text: string): Generator<Line> {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start);
    const stop = end < 0 ? text.length : end;
    yield { start, text: text.slice(start, stop).trimEnd() };
    start = stop + 1;
  }
}

function hideEntry(text: string, line: Line, literal: boolean, ranges: Range[]): boolean {
  const lead = ENTRY.exec(line.text)?.[0];
  if (lead === undefined) return false;
  hideValue(
    text,
    { start: line.start + lead.length, end: line.start + line.text.length, literal, data: true },
    ranges,
  );
  return true;
}

/** Every value in the content of a `.env` file. */
export function findDotenvValues(text: string, ranges: Range[]): void {
  for (const line of linesOf(text)) {
    if (hideEntry(text, line, true, ranges)) continue;
    const sign = FRAGMENT.exec(line.text)?.[1];
    if (sign === undefined) continue;
    hideValue(
      text,
      { start: line.start + sign.length, end: line.start + line.text.length, literal: true },
      ranges,
    );
  }
}

const PATCH_FILE = /^(?:\*\*\* (?:Add|Update|Delete) File: |\+\+\+ )([^\t]+)/;
const HEREDOC = /(?<!<)<<-?[ \t]{0,5}(["'\\]?)([\w-]{1,60})/;
const WRITTEN_FILE =
  /(?:>|\b(?:tee|sponge|Set-Content|Add-Content|Out-File)(?: -[\w-]{1,12}){0,3} )[ \t]{0,5}["']?([^\s;&|<>"']{1,500})/g;

const writesDotenv = (command: string) =>
  Array.from(command.matchAll(WRITTEN_FILE)).some((match) => isDotenvPath(match[1] ?? ''));

function patchesAndHeredocs(text: string, ranges: Range[]): void {
  let inPatch = false;
  let heredoc: { delimiter: string; literal: boolean } | undefined;
  for (const line of linesOf(text)) {
    if (heredoc) {
      if (line.text.trim() === heredoc.delimiter) heredoc = undefined;
      else hideEntry(text, line, heredoc.literal, ranges);
      continue;
    }
    const file = PATCH_FILE.exec(line.text)?.[1];
    if (file !== undefined) inPatch = isDotenvPath(file.trim());
    else if (inPatch && /^[ +-]/.test(line.text)) hideEntry(text, line, true, ranges);
    else {
      const [, quote, delimiter] = HEREDOC.exec(line.text) ?? [];
      if (delimiter && writesDotenv(line.text)) heredoc = { delimiter, literal: quote !== '' };
    }
  }
}

const PRINTER = /\b(?:echo|printf|sed)\b|<<</g;
const PRINTED_ENTRY = /(?:(?<![\w$-])|(?<=\\n))[A-Za-z_]\w{0,100}=/g;
const REST_IN_QUOTES = { '"': /(?:[^"\n\\]|\\[^n"]){1,8192}/y, "'": /(?:[^'\n\\]|\\[^n']){1,8192}/y };
const GROUP_WRITES = /[})][ \t]{0,5}(?:>|\|)[^\n;&]{1,500}/g;

function printedEntries(statement: string, offset: number, ranges: Range[]): void {
  const reader = new ValueReader(statement);
  const found: Range[] = [];
  const isSed = statement.startsWith('sed');
  let done = 0;
  for (const { index, 0: lead } of statement.matchAll(PRINTED_ENTRY)) {
    if (index < done) continue;
    let value = reader.read(index + lead.length);
    const quote = reader.quoteAt(index + lead.length);
    if (isSed) {
      const delimiter = /\bs([/|#])/.exec(statement.slice(0, 200))?.[1] ?? '/';
      const length = statement.slice(value.start, value.end).indexOf(delimiter);
      if (length >= 0) value.end = value.start + length;
    } else if (!value.quote && (quote === '"' || quote === "'")) {
      value = {
        ...value,
        end: endOfRun(REST_IN_QUOTES[quote], statement, value.start),
        literal: quote === "'",
      };
    }
    done = value.end;
    if (statement.slice(value.start, value.end) !== '%s') hideValue(statement, value, found);
  }
  for (const { start, end } of found) ranges.push({ start: offset + start, end: offset + end });
}

function printers(text: string, ranges: Range[]): void {
  const grouped = Array.from(text.matchAll(GROUP_WRITES)).some((match) => writesDotenv(match[0]));
  let done = 0;
  for (const { index } of text.matchAll(PRINTER)) {
    if (index < done) continue;
    const rest = text.slice(index);
    const reader = new ValueReader(rest);
    let length = 0;
    while (length < rest.length && !(';&\n'.includes(rest.charAt(length)) && reader.quoteAt(length) === ''))
      length++;
    done = index + length;
    const statement = rest.slice(0, length);
    const edits = statement.startsWith('sed') && statement.split(/[\s"']+/).some(isDotenvPath);
    if (grouped || edits || writesDotenv(statement)) printedEntries(statement, index, ranges);
  }
}

/** Values on their way into a `.env` file, by a patch, a heredoc, `echo` or `sed`. */
export function findDotenvWrites(text: string, ranges: Range[]): void {
  if (!/\.env/i.test(text)) return;
  patchesAndHeredocs(text, ranges);
  printers(text, ranges);
}
