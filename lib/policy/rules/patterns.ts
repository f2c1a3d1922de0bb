import { LRUCache } from 'lru-cache';
import type { Invocation } from '../reading';

/** Whether the whole text fits a pattern in which `*` is any run of characters. It never backtracks. */
export function fits(written: string, given: string): boolean {
  // An `ä` is one character or two, by the editor and the file system.
  const [pattern, text] = [written.normalize(), given.normalize()];
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

export const fitsName = (pattern: string, name: string): boolean =>
  fits(pattern.toLowerCase(), name.toLowerCase());

function fitsSegments(pattern: string[], path: string[]): boolean {
  // reached[n]: the pattern so far covers the path's first n segments.
  let reached = [true, ...path.map(() => false)];
  for (const part of pattern) {
    const earliest = reached.indexOf(true);
    if (earliest < 0) return false;
    const before = reached;
    reached = before.map((_, n) =>
      part === '**' ? n >= earliest : before[n - 1] === true && fits(part, path[n - 1] ?? ''),
    );
  }
  // Naming a folder names what is in it.
  return reached.includes(true);
}

export const segmentsOf = (path: string) =>
  path
    .normalize()
    .split(/[/\\]/)
    .filter((part) => part !== '' && part !== '.');

export interface Folders {
  workspace: string;
  home?: string;
}

function globSegments(glob: string, { workspace, home }: Folders, anywhere: boolean): string[] {
  const own = segmentsOf(glob);
  if (glob.startsWith('/')) return own;
  if (own[0] === '~') return [...(home ? segmentsOf(home) : ['**']), ...own.slice(1)];
  if (anywhere && (own.length === 1 || own[0] === '**')) return ['**', ...own];
  return [...segmentsOf(workspace), ...(own.length === 1 && !glob.startsWith('./') ? ['**'] : []), ...own];
}

/** For a rule that allows: the exact letters, and a relative glob never reaches outside the workspace. */
export function isWithinGlob(glob: string, path: string, folders: Folders): boolean {
  if (glob.startsWith('~') && !folders.home) return false;
  return fitsSegments(globSegments(glob, folders, false), segmentsOf(path));
}

/** For a rule that stops: any letter case, a bare name anywhere, and, for a delete, a folder that holds the match. */
export function touchesGlob(glob: string, path: string, folders: Folders, withContents: boolean): boolean {
  const pattern = globSegments(glob, folders, true).map((part) => part.toLowerCase());
  const segments = segmentsOf(path.toLowerCase());
  if (fitsSegments(pattern, segments)) return true;
  return (
    withContents &&
    segments.every((part, n) => {
      const wanted = pattern[n];
      return wanted !== undefined && wanted !== '**' && (fits(wanted, part) || fits(part, wanted));
    })
  );
}

/** The reader leaves what it could not resolve as it was written. It may become any words at all. */
const isUnresolved = (word: string) => /[$`]/.test(word);

export const commandLine = ({ program, args }: Invocation): string => [program, ...args].join(' ');

const splitPatterns = new LRUCache<string, string[]>({ max: 5000 });

export function wordsOf(pattern: string): string[] {
  let words = splitPatterns.get(pattern);
  if (!words) {
    words = Array.from(
      pattern.matchAll(/"([^"]*)"|'([^']*)'|\S+/g),
      (match) => match[1] ?? match[2] ?? match[0],
    );
    splitPatterns.set(pattern, words);
  }
  return words;
}

/** A pattern that only this very command fits; nothing if a word is unresolved, or cannot be quoted. */
export function patternFor({ program, args }: Invocation): string | undefined {
  const words = [program, ...args];
  if (
    words.some(
      (word) => /[*\n]/.test(word) || isUnresolved(word) || (word.includes('"') && word.includes("'")),
    )
  )
    return undefined;
  const quoted = (word: string) => (word.includes("'") ? `"${word}"` : `'${word}'`);
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word))).join(' ');
}

export const baseName = (program: string) => program.slice(program.lastIndexOf('/') + 1);

/** For a rule that allows: the whole command fits, and a wildcard does not stand for a step out of a folder. */
export function isExactCommand(pattern: string, invocation: Invocation): boolean {
  if (!pattern.includes('..') && invocation.args.some((arg) => /(?:^|[/=])\.\.(?:\/|$)/.test(arg)))
    return false;
  const [program = '', ...words] = wordsOf(pattern);
  if (!fits(program, invocation.program) && program !== `./${invocation.program}`) return false;
  const { args } = invocation;
  const fitsWord = (wanted: string, arg = '') => (isUnresolved(arg) ? wanted === arg : fits(wanted, arg));
  // Word by word, so that `build/*` is one argument. Only a lone `*` stands for any number of them.
  let reached = [true, ...args.map(() => false)];
  for (const wanted of words) {
    const earliest = reached.indexOf(true);
    if (earliest < 0) return false;
    const before = reached;
    reached = before.map((_, n) =>
      wanted === '*' ? n >= earliest : before[n - 1] === true && fitsWord(wanted, args[n - 1]),
    );
  }
  return reached.at(-1) === true;
}

function hasFlag(flag: string, args: string[]): boolean {
  if (args.some((arg) => fits(flag, arg) || arg.startsWith(`${flag}=`))) return true;
  if (!/^-[A-Za-z]{1,4}$/.test(flag)) return false;
  const clusters = args.filter((arg) => /^-[A-Za-z]{1,6}$/.test(arg)).join('');
  return [...flag.slice(1)].every((letter) => clusters.includes(letter));
}

/** For a rule that stops: its flags may stand anywhere, and other flags or further arguments do not hide it. */
export function resemblesCommand(pattern: string, invocation: Invocation): boolean {
  const [program = '', ...words] = wordsOf(pattern).map((word) => word.toLowerCase());
  if (program.includes('*') && fits(pattern.toLowerCase(), commandLine(invocation).toLowerCase()))
    return true;
  if (!fits(baseName(program), baseName(invocation.program).toLowerCase())) return false;
  if (fits(words.join(' '), invocation.args.join(' ').toLowerCase())) return true;

  const flags = wordsOf(pattern).filter((word) => word.startsWith('-'));
  if (!flags.every((flag) => hasFlag(flag, invocation.args))) return false;

  // A word straight after a flag may be the flag's value, on either side, so it is free to stand anywhere.
  const args = invocation.args
    .flatMap((arg) => (/^--?[\w-]+=/.test(arg) ? arg.split(/=(.*)/s, 2) : [arg]))
    .map((arg) => arg.toLowerCase());
  let position = 0;
  let skipsAny = false;
  for (const [index, wanted] of words.entries()) {
    if (wanted.startsWith('-')) continue;
    if (wanted === '*') skipsAny = true;
    else if (words[index - 1]?.startsWith('-')) {
      if (!args.some((arg) => fits(wanted, arg))) return false;
      skipsAny = true;
    } else {
      for (; !fits(wanted, args[position] ?? ''); position++) {
        const isOption = args[position]?.startsWith('-') || args[position - 1]?.startsWith('-');
        if (position >= args.length || !(skipsAny || isOption || /[*/.]/.test(wanted))) return false;
      }
      position++;
      skipsAny = false;
    }
  }
  return true;
}
