import { stringify } from 'csv-stringify/sync';

/** Excel spills a cell of over 32,767 characters into the next row, whose first cell could then be a formula. */
const LONGEST_CELL = 30_000;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escaped = (character: string) =>
  SHORT_ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;

export type Cell = string | number | boolean | null | undefined;

/** Text that a spreadsheet shows and never evaluates, also where it splits cells at semicolons. */
function inertText(text: string): string {
  const safe = text
    .slice(0, LONGEST_CELL + 1)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escaped)
    .replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/gu, "$1'");
  if (safe.length <= LONGEST_CELL) return safe;
  return `${safe.slice(0, LONGEST_CELL).toWellFormed()} [cut: the JSON Lines export has all of it]`;
}

export const csvLines = (rows: Cell[][]): string =>
  stringify(rows, { record_delimiter: 'windows', cast: { string: inertText, boolean: String } });
