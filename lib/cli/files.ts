import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@/lib/core/errors';
import { codeOf } from './errors';

/** Text as editors and shells save it: UTF-8, or UTF-16 with a byte order mark. The mark is dropped. */
export function decodeText(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString('utf16le', 2);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  const text = bytes.toString('utf8');
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export const unreadable = (path: string, error: unknown) =>
  new Error(`Cannot read ${path}: ${FILE_FAULTS[codeOf(error) ?? ''] ?? messageOf(error)}.`);

/** A file's text, or undefined if there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw unreadable(path, error);
  }
}

/** The text of a file that the user named; `-` is stdin. */
export async function readInput(path: string): Promise<string> {
  try {
    if (path !== '-') return decodeText(readFileSync(path));
    const chunks: Buffer[] = [];
    for await (const chunk of process.stdin) chunks.push(chunk);
    return decodeText(Buffer.concat(chunks));
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** A JSON file that Doorward wrote and can do without: undefined if it is absent or damaged. */
export function readCache<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Replaces a file in one step, readable only by the user. `durable` waits for the disk. */
export function writePrivate(path: string, text: string, { durable = false } = {}): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.tmp`;
  const file = openSync(draft, 'w', 0o600);
  try {
    writeFileSync(file, text);
    if (durable) fsyncSync(file);
  } finally {
    closeSync(file);
  }
  renameSync(draft, path);
}

/** The JSON lines in the last `bytes` of a file, oldest first. A missing file has none. */
export function lastLines<T>(path: string, bytes: number, mentioning = ''): T[] {
  let text = '';
  try {
    const file = openSync(path, 'r');
    try {
      const { size } = fstatSync(file);
      const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
      text = buffer.toString('utf8', 0, readSync(file, buffer, 0, buffer.length, size - buffer.length));
    } finally {
      closeSync(file);
    }
  } catch {
    return [];
  }
  return text.split('\n').flatMap((line) => {
    try {
      return line.startsWith('{') && line.includes(mentioning) ? [JSON.parse(line) as T] : [];
    } catch {
      return []; // Cut off at the start of the window, or still being written.
    }
  });
}

/** Keeps what only saves work or softens a later mistake, so a failure to keep it stops nothing. */
export function remember(path: string, text: string): void {
  try {
    writePrivate(path, text);
  } catch {
    // The work is done again next time.
  }
}
