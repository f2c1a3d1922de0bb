import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { and, eq, gt } from 'drizzle-orm';
import { forbidden, Problem } from '@/lib/core/errors';
import { users } from '@/lib/db/schema/access';
import { callDefiner, withUser } from '@/lib/db/transaction';
import { keyedHash } from '@/lib/runtime/secrets';
import type { Source } from './known-browser';
import { passwordsAreOff } from './single-sign-on';

/** One of OWASP's equivalent scrypt settings, chosen for its small memory use. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };
const MAX_ATTEMPTS = 8;
/** From all unknown sources together, since an address can be forged or changed. */
const MAX_FROM_UNKNOWN = 64;
const WINDOW_SECONDS = 600;

const stretch = (password: string, salt: string) =>
  new Promise<Buffer>((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return `scrypt1$${salt}$${(await stretch(password, salt)).toString('base64url')}`;
}

/** Takes as long when there is no hash, so that timing does not tell who has an account. */
async function matches(password: string, hash: string | null | undefined): Promise<boolean> {
  const [, salt = '', expected] = hash?.split('$') ?? [];
  const actual = await stretch(password, salt);
  return expected !== undefined && timingSafeEqual(actual, Buffer.from(expected, 'base64url'));
}

export const findUser = (email: string) =>
  callDefiner<{ id: string; name: string; password_hash: string | null } | null>('find_user', email);

const count = (subject: string, seconds: number) =>
  callDefiner<number>('count_attempt', keyedHash('attempts', subject), seconds);

/**
 * The attempt is counted before the password is looked at, so parallel guesses cannot outrun the limit. Each
 * source has its own count, so that a stranger's guesses do not lock the owner out. A new password starts afresh.
 */
export async function checkPassword(
  email: string,
  password: string,
  source: Source,
): Promise<{ id: string } | 'wrong' | 'throttled'> {
  const user = await findUser(email);
  const account = `${email} ${user?.password_hash}`;
  const own = `${account} ${source.isKnown} ${source.id}`;
  if ((await count(own, WINDOW_SECONDS)) > MAX_ATTEMPTS) return 'throttled';
  if (!source.isKnown && (await count(account, WINDOW_SECONDS)) > MAX_FROM_UNKNOWN) return 'throttled';
  if (!(await matches(password, user?.password_hash)) || !user) return 'wrong';
  await count(own, 0);
  if (!source.isKnown) await count(account, 0);
  return { id: user.id };
}

/** With passwords off, only one that the server's owner has just reset signs in. */
export async function mayUsePassword(userId: string): Promise<boolean> {
  if (!passwordsAreOff()) return true;
  const isRecovering = and(eq(users.id, userId), gt(users.password_until, new Date()));
  return (await withUser(userId, async (tx) => await tx.$count(users, isRecovering))) > 0;
}

/** `checkPassword`, for a call that must prove the password again. */
export async function requirePassword(email: string, password: string, source: Source): Promise<void> {
  const result = await checkPassword(email, password, source);
  if (result === 'wrong') throw forbidden("That is not this account's password.", 'wrong_password');
  if (result === 'throttled') {
    throw new Problem(429, 'throttled', 'Too many attempts. Wait a few minutes, then try again.', {
      retry_after: WINDOW_SECONDS,
    });
  }
}
