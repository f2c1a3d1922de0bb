import { createPrivateKey, createPublicKey, type KeyObject, sign } from 'node:crypto';
import { type Head, isSignedBy, keyIdOf, LEDGER_VERSION, signedText } from '@/lib/core/ledger/format';
import type { Receipt } from '@/lib/core/ledger/receipt';
import { deriveKey } from '@/lib/runtime/secrets';

/** PKCS #8 wraps an Ed25519 seed in these fixed bytes. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export interface SigningKey {
  id: string;
  publicKey: string;
  privateKey: KeyObject;
}

const bySeed = new WeakMap<Buffer, SigningKey>();

export function signingKey(tenantId: string, generation: number): SigningKey {
  const seed = deriveKey(`signing:${tenantId}:${generation}`);
  let key = bySeed.get(seed);
  if (!key) {
    const privateKey = createPrivateKey({
      key: Buffer.concat([PKCS8_PREFIX, seed]),
      format: 'der',
      type: 'pkcs8',
    });
    const publicKey = String(createPublicKey(privateKey).export({ format: 'jwk' }).x);
    key = { id: keyIdOf(publicKey), publicKey, privateKey };
    bySeed.set(seed, key);
  }
  return key;
}

export const signWith = (key: SigningKey, text: Buffer): string =>
  sign(null, text, key.privateKey).toString('base64url');

export function signHead(
  purpose: 'receipt' | 'start' | 'trailer' | 'archive',
  head: Head,
  key: SigningKey,
): Receipt {
  const { tenant_id, seq, hash } = head;
  const signature = signWith(key, signedText(purpose, head, key.id));
  return { v: LEDGER_VERSION, tenant_id, seq, hash, key_id: key.id, signature };
}

export const isGenuine = (receipt: Receipt, key: SigningKey): boolean =>
  isSignedBy(key.privateKey, signedText('receipt', receipt, key.id), receipt.signature);
