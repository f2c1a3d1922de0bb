import { createHash } from 'node:crypto';
import { isPatch, patchedFiles } from './input';

const FINGERPRINT = /^(?:\*\*\* [^\n]*\n)*\[\d+ bytes, sha256:[\da-f]{64}\]\n?$/;

export const isFingerprint = (text: string): boolean => FINGERPRINT.test(text);

/** What the record keeps of a file's content. */
export const fingerprint = (text: string): string =>
  `[${Buffer.byteLength(text)} bytes, sha256:${createHash('sha256').update(text).digest('hex')}]`;

/** What the record keeps of a patch: the files that it touches, and its fingerprint. */
export function patchOutline(patch: string): string {
  const headers = patchedFiles(patch).map(({ path, deleted, line }) =>
    isPatch(patch) ? line : `*** ${deleted ? 'Delete' : 'Update'} File: ${path}`,
  );
  return ['*** Begin Patch', ...headers, '*** End Patch', fingerprint(patch)].join('\n');
}
