import { createECDH, createHash } from 'node:crypto';
import { encrypt, getVapidHeaders } from 'web-push';
import { badInput } from '@/lib/core/errors';
import { deriveKey } from '@/lib/runtime/secrets';
import { configuredUrl, isLoopback, setting } from '@/lib/runtime/settings';
import type { Subscription } from '@/lib/wire/notifications';
import { type Attempt, post } from './post';

const ENCODING = 'aes128gcm';
const KEEP_SECONDS = 86_400;

/** What the service worker shows. It replaces the notification with the same tag. */
export interface PushMessage {
  title: string;
  body: string;
  url: string;
  tag: string;
  count?: number;
  /** Rings, even when it replaces another. */
  renotify?: boolean;
}

/** From the server's secret, so every replica and every restart has the same pair, and none is stored. */
export function vapidKeys(): { publicKey: string; privateKey: string } {
  const [curve, secret] = [createECDH('prime256v1'), deriveKey('web-push')];
  curve.setPrivateKey(secret);
  return { publicKey: curve.getPublicKey('base64url'), privateKey: secret.toString('base64url') };
}

/** Whom a push service can contact. Apple refuses `localhost`. */
function contact(): string {
  const url = configuredUrl();
  const own = url?.startsWith('https:') && !isLoopback(new URL(url).hostname) ? url : undefined;
  return setting('DOORWARD_PUSH_CONTACT') ?? own ?? 'mailto:doorward@example.com';
}

export function checkPushKeys({ keys }: Subscription): void {
  try {
    encrypt(keys.p256dh, keys.auth, 'trial', ENCODING);
  } catch {
    throw badInput('keys: p256dh must be a P-256 public key, and auth at least 16 bytes');
  }
}

export function sendPush({ endpoint, keys }: Subscription, message: PushMessage): Promise<Attempt> {
  const { publicKey, privateKey } = vapidKeys();
  const headers = {
    authorization: getVapidHeaders(new URL(endpoint).origin, contact(), publicKey, privateKey, ENCODING)
      .Authorization,
    'content-type': 'application/octet-stream',
    'content-encoding': ENCODING,
    ttl: String(KEEP_SECONDS),
    urgency: message.renotify ? 'high' : 'normal',
    // A phone that was off gets only the last word on each request.
    topic: createHash('sha256').update(message.tag).digest('base64url').slice(0, 32),
  };
  return post(
    endpoint,
    headers,
    encrypt(keys.p256dh, keys.auth, JSON.stringify(message), ENCODING).cipherText,
  );
}
