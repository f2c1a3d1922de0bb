import { basename, dirname, extname, join } from 'node:path';
import type { Act } from '@/lib/judges/tool-call/report';
import { globMatches, isGlob } from '@/lib/shell/paths';
import { childrenOf, realPath, statOf } from '../../checkpoints/disk';
import { ancestry } from '../../repository';

export const MOST_TASKS = 100;
const LANGUAGES: Record<string, string> = { '.py': 'python', '.rb': 'ruby', '.php': 'php', '.ps1': 'pwsh' };

/** A stretch of a file that would be run: a whole script, a package script, or a line of a recipe. */
export interface Piece {
  /** The real path of the file that it lies in. */
  path: string;
  /** The line that it begins on. */
  line: number;
  text: string;
  /** `sh`, `pwsh`, an interpreter such as `python`, or `sql` for what a database client is fed. */
  program: string;
  args: string[];
  cwd: string;
  /** The script, task or file that was asked for. */
  name: string;
  /** It is no more than one line of its file, whatever its text. */
  isOneLine?: boolean;
  isImported?: boolean;
  inTests?: boolean;
  /** Inline code that imports it. */
  importer?: string;
}

/** A piece that was asked for, not imported, and what it does. */
export interface Ran {
  piece: Piece;
  acts: Act[];
}

/** Gives the text of a file that a call runs, and notes that it was opened. */
export type Open = (path: string) => string | undefined;

export const lineAt = (text: string, offset: number): number =>
  text.slice(0, Math.max(offset, 0)).split('\n').length;

export const isCode = ({ program }: Piece): boolean => !['sh', 'pwsh', 'sql'].includes(program);

export const isFile = (path: string): boolean => statOf(realPath(path))?.isFile() === true;

/** The first file of one of these names, in a folder or above it. */
export const nearest = (cwd: string, names: string[]): string | undefined =>
  ancestry(cwd)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(statOf);

function languageOf(path: string, text: string): string | undefined {
  const shebang = /^#!.*/.exec(text)?.[0];
  if (!shebang) return /\.[cm]?[jt]sx?$/.test(path) ? 'node' : (LANGUAGES[extname(path)] ?? 'sh');
  if (/python|\buv\b/.test(shebang)) return 'python';
  return /node|tsx|bun|deno|zx/.test(shebang) ? 'node' : /ruby|perl|php|pwsh|sh\b/.exec(shebang)?.[0];
}

/** A file that is run whole, or each that a loop's pattern names. Without `program`, the file says what runs it. */
export function wholeFiles(
  pattern: string,
  program: string | undefined,
  args: string[],
  cwd: string,
  open: Open,
): Piece[] {
  const fits = (path: string) => globMatches(basename(pattern), basename(path));
  const isPattern = isGlob(basename(pattern)) && !statOf(pattern);
  return (isPattern ? (childrenOf(dirname(pattern)) ?? []).filter(fits) : [pattern]).flatMap((path) => {
    const text = open(path);
    const language = text === undefined ? undefined : (program ?? languageOf(path, text));
    return text !== undefined && language
      ? { path, line: 1, text, program: language, args, cwd, name: basename(path) }
      : [];
  });
}
