import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';

// A file name is any bytes. Those that are not UTF-8 are carried as lone surrogates, which JSON keeps.
const ESCAPE = 0xdc00;

export function pathFrom(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const escaped = (part: Buffer) => String.fromCharCode(...[...part].map((n) => (n < 0x80 ? n : ESCAPE + n)));
  const parts = bytes.toString('latin1').split('/');
  return parts
    .map((part) => Buffer.from(part, 'latin1'))
    .map((part) => (isUtf8(part) ? part.toString() : escaped(part)))
    .join('/');
}

/** A path as `node:fs` must be given it. */
export function onDisk(path: string): string | Buffer {
  if (path.isWellFormed()) return path;
  const bytesOf = (character: string) =>
    character.isWellFormed() ? Buffer.from(character) : Buffer.of(character.charCodeAt(0) - ESCAPE);
  return Buffer.concat([...path].map(bytesOf));
}

/** The fields of output that ends each with a NUL. */
export function fieldsOf(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split('\0').slice(0, -1);
  const fields = output.toString('latin1').split('\0').slice(0, -1);
  return fields.map((field) => pathFrom(Buffer.from(field, 'latin1')));
}

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The paths in a folder, or undefined if it cannot be read. */
export function childrenOf(folder: string): string[] | undefined {
  try {
    return readdirSync(onDisk(folder), 'buffer').map((name) => join(folder, pathFrom(name)));
  } catch {
    return undefined;
  }
}

/** Where a path leads through links, even if its end does not exist. */
export function realPath(path: string): string {
  try {
    return pathFrom(realpathSync.native(onDisk(path), 'buffer'));
  } catch {
    return dirname(path) === path ? path : realPlace(path);
  }
}

/** As `realPath`, but a link at the end stays the link. */
export const realPlace = (path: string): string => join(realPath(dirname(path)), basename(path));

/** Whether a path is one of `folders`, or lies in one. */
export function within(folders: ReadonlySet<string>, path: string): boolean {
  for (let at = path; folders.size > 0; at = dirname(at)) {
    if (folders.has(at)) return true;
    if (at === dirname(at)) break;
  }
  return false;
}
