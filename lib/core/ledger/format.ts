import { createPublicKey, type Hash, type KeyObject, verify } from 'node:crypto';
import { canonicalJson, sha256 } from '../canonical';

export const LEDGER_VERSION = 1;
export const GENESIS_HASH = '0'.repeat(64);

/** Events that verification reads. Their payloads hold no free text and are never erased. */
export const OPENED = 'ledger.opened';
export const KEY_ROTATED = 'ledger.key_rotated';
export const ERASED = 'ledger.erased';

export interface Entry {
  v: number;
  tenant_id: string;
  seq: number;
  time: string;
  actor_id: string;
  event: string;
  request_id: string | null;
  payload_hash: string;
  prev_hash: string;
}

export function entryHash(entry: Entry): string {
  const { v, tenant_id, seq, time, actor_id, event, request_id, payload_hash, prev_hash } = entry;
  return sha256(
    canonicalJson({ v, tenant_id, seq, time, actor_id, event, request_id, payload_hash, prev_hash }),
  );
}

/** Salted, so that an erased payload cannot be found again by guessing it. */
export const payloadHash = (salt: string, payloadText: string): string => sha256(`${salt}\n${payloadText}`);

export interface Head {
  tenant_id: string;
  seq: number;
  hash: string;
}

/** The purpose is signed too: otherwise any receipt could pose as the trailer of a shortened export. */
export function signedText(
  purpose: 'receipt' | 'start' | 'trailer' | 'archive' | 'rotation',
  head: Head,
  keyId: string,
): Buffer {
  const { tenant_id, seq, hash } = head;
  return Buffer.from(canonicalJson({ v: LEDGER_VERSION, purpose, tenant_id, seq, hash, key_id: keyId }));
}

/** An archive can end before the erasures that explain its gaps, so its trailer signs the gaps and its start too. */
export const archiveHead = (head: Head, after: number, gaps: Hash): Head => ({
  ...head,
  hash: sha256(`${after}\n${head.hash}\n${gaps.digest('hex')}`),
});

export const gapText = (seq: number, erasedBy: number): string => `${seq}:${erasedBy},`;

/** Public keys are written as the 32 raw Ed25519 bytes in base64url. */
export const keyIdOf = (publicKey: string): string => sha256(publicKey).slice(0, 16);

export const importPublicKey = (publicKey: string): KeyObject =>
  createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: publicKey }, format: 'jwk' });

export function isSignedBy(key: KeyObject, text: Buffer, signature: unknown): boolean {
  if (typeof signature !== 'string') return false;
  const bytes = Buffer.from(signature, 'base64url');
  // Decoding forgives stray characters, and an export must not verify with any character changed.
  return bytes.toString('base64url') === signature && verify(null, text, key, bytes);
}
