import { relative } from 'node:path';
import { isInside } from '../folders';
import type { Change, Checkpoint, Entry } from './records';

export const shownPath = (root: string, path: string) =>
  (isInside(root, path) && relative(root, path)) || path;

const isFileOrLink = (entry?: Entry) => entry !== undefined && entry.kind !== 'folder';

/** The changes to files and links, by what became of them. Folders come and go with their files. */
export function sortChanges(changes: Change[]) {
  const where = (was: boolean, is: boolean) =>
    changes.filter(({ before, after }) => isFileOrLink(before) === was && isFileOrLink(after) === is);
  return { changed: where(true, true), deleted: where(true, false), created: where(false, true) };
}

export function summaryOf({ changes }: Checkpoint): string {
  const counts = Object.entries(sortChanges(changes)).filter(([, some]) => some.length > 0);
  return counts.map(([word, some]) => `${some.length} ${word}`).join(', ') || 'folders only';
}

export const titleOf = ({ undoes, text }: Checkpoint) =>
  undoes ? `undo of ${undoes.join(', ')}` : `${text}`;

export const timeOf = ({ at }: Checkpoint) => new Date(at).toLocaleString('sv-SE');
