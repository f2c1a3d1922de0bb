import type { Finding } from '@/lib/wire/finding';
import type { Read } from '@/lib/wire/session';
import { quoted } from './rules';

/** All that the rules can tell apart, so a session's facts stay small however long it runs. Oldest first. */
export function summaryOf<R extends Read>(read: R[]): R[] {
  const plain = read.filter(({ flags, type }) => flags.length === 0 && type !== 'manual');
  const kept = [
    read.findLast(({ flags }) => flags.length > 0),
    plain.findLast(({ type }) => type !== 'repo_file'),
    // The first, so that reading one more file of the repository costs no write.
    plain.find(({ type }) => type === 'repo_file'),
  ];
  return read.filter((source) => kept.includes(source));
}

/** A source's name is another request's text: copied into every later context, it would outlive its erasure. */
export const namedOnlyIfQuoted = (read: Read[], findings: Finding[]): Read[] =>
  read.map(({ type, ref, flags }) =>
    ref && findings.some(({ sentence }) => sentence.includes(`(${quoted(ref)})`))
      ? { type, ref, flags }
      : { type, flags },
  );
