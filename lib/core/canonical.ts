import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { printed } from './packed';

/** RFC 8785 JSON. */
export const canonicalJson = (value: unknown): string =>
  printed(value, 'canonical', (plain) => canonicalize(plain) ?? 'null');

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
