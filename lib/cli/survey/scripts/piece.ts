/** A stretch of a file that would be run: a whole script, a package script, or a line of a recipe. */
export interface Piece {
  /** The real path of the file that it lies in. */
  path: string;
  /** The line that it begins on. */
  line: number;
  text: string;
  /** `sh`, `python`, `node`, or `sql` for what a database client is fed. */
  program: string;
  args: string[];
  cwd: string;
  /** The script, task or file that was asked for. */
  name: string;
  /** It is no more than one line of its file, whatever its text. */
  isOneLine?: boolean;
  isImported?: boolean;
  inTests?: boolean;
}

/** Gives the text of a file that a call runs, and notes that it was opened. */
export type Open = (path: string) => string | undefined;

export const lineAt = (text: string, offset: number): number =>
  text.slice(0, Math.max(offset, 0)).split('\n').length;
