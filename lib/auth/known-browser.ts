import { isSameSecret, keyedHash, randomToken } from '@/lib/runtime/secrets';
import { cookieIn } from './sessions';

const COOKIE = 'doorward.browser';
const YEAR_SECONDS = 365 * 86_400;

const proofOf = (email: string, id: string) => keyedHash('known-browser', `${email} ${id}`);

/** Where attempts at a password come from. A known source is one that has proved to be the account's own. */
export interface Source {
  id: string;
  isKnown: boolean;
}

/** A `Set-Cookie` value that marks this browser as one in which the account has signed in. It opens nothing. */
export function knownBrowserCookie(email: string, origin: string): string {
  const id = randomToken();
  const secure = origin.startsWith('https:') ? '; Secure' : '';
  return `${COOKIE}=${id}.${proofOf(email, id)}; Path=/api/auth; Max-Age=${YEAR_SECONDS}; HttpOnly; SameSite=Strict${secure}`;
}

export function sourceOf(headers: Headers, email: string): Source {
  const [id = '', proof] = cookieIn(headers, COOKIE)?.split('.') ?? [];
  if (proof && isSameSecret(proof, proofOf(email, id))) return { id, isKnown: true };
  // The nearest proxy writes the last entry. With none in front, Next.js writes the peer's address.
  return { id: headers.get('x-forwarded-for')?.split(',').at(-1)?.trim() ?? '', isKnown: false };
}
