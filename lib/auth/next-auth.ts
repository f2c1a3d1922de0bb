import type { NextRequest } from 'next/server';
import NextAuth, { CredentialsSignin, type NextAuthConfig } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { isRecord } from '@/lib/core/json';
import { log } from '@/lib/runtime/log';
import { emailSchema } from '@/lib/wire/access';
import { knownBrowserCookie, sourceOf } from './known-browser';
import { originOf } from './origin';
import { checkPassword, mayUsePassword } from './passwords';
import {
  closeSession,
  openSession,
  SESSION_COOKIE,
  type SessionToken,
  sessionSeconds,
  sessionSecret,
} from './sessions';
import { claimsOf, type Identity, identityOf, oidcProviders } from './single-sign-on';

class Throttled extends CredentialsSignin {
  override code = 'throttled';
}

const password = Credentials({
  credentials: { email: {}, password: {} },
  async authorize(given, { headers }) {
    const email = emailSchema.safeParse(given.email);
    if (!email.success || typeof given.password !== 'string') return null;
    const result = await checkPassword(email.data, given.password, sourceOf(headers, email.data));
    if (result === 'throttled') throw new Throttled();
    return result === 'wrong' ? null : { ...result, email: email.data };
  },
});

const refused = (code: string) => `/sign-in?error=AccessDenied&code=${code}`;

/** Gives the account that a provider's person signs in to, if any. */
type Admit = (identity: Identity) => Promise<string | undefined>;

function configFor(request: Request, admit: Admit, cookies: string[]): NextAuthConfig {
  // Opened while sign-in can still be refused with a reason, and put in the cookie a step later.
  let opened: SessionToken | undefined;
  return {
    basePath: '/api/auth',
    secret: sessionSecret(),
    trustHost: true,
    providers: [password, ...oidcProviders()],
    pages: { signIn: '/sign-in', error: '/sign-in' },
    session: { strategy: 'jwt', maxAge: sessionSeconds() },
    cookies: { sessionToken: { name: SESSION_COOKIE } },
    callbacks: {
      async signIn({ user, account, profile }) {
        let userId = user.id;
        if (account?.provider !== 'credentials') {
          const identity = identityOf(claimsOf(profile, account?.id_token));
          if (!identity) return refused('unverified_email');
          userId = await admit(identity);
        } else if (userId && user.email) {
          if (!(await mayUsePassword(userId))) return refused('passwords_off');
          cookies.push(knownBrowserCookie(user.email, originOf(request.headers)));
        }
        const userAgent = request.headers.get('user-agent') ?? '';
        if (userId && account) opened = await openSession({ userId, method: account.provider, userAgent });
        return opened ? true : refused('no_tenant');
      },
      jwt: ({ token }) => opened ?? token,
    },
    events: {
      async signOut(message) {
        const token = 'token' in message ? message.token : null;
        if (token?.sub && typeof token.sid === 'string') await closeSession(token.sub, token.sid);
      },
    },
    logger: {
      error(error) {
        if (error instanceof CredentialsSignin) return;
        // next-auth wraps what went wrong, such as a provider's refusal, in an error that only names its docs.
        log.warn('Sign-in failed', { error: (isRecord(error.cause) && error.cause.err) || error });
      },
    },
  };
}

/** Runs next-auth under the address that the browser used, so that cookies and redirects stay on that host. */
export async function handleAuth(incoming: Request, admit: Admit): Promise<Response> {
  const { pathname, search } = new URL(incoming.url);
  const request = new Request(`${originOf(incoming.headers)}${pathname}${search}`, {
    method: incoming.method,
    headers: incoming.headers,
    body: incoming.body,
    duplex: 'half',
  } as RequestInit);
  const cookies: string[] = [];
  const { handlers } = NextAuth(configFor(request, admit, cookies));
  const response = await handlers[request.method === 'POST' ? 'POST' : 'GET'](request as NextRequest);
  for (const cookie of cookies) response.headers.append('set-cookie', cookie);
  return response;
}
