import type { NextRequest } from 'next/server';
import NextAuth, { CredentialsSignin, type NextAuthConfig } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { isRecord } from '@/lib/core/json';
import { log } from '@/lib/runtime/log';
import { emailSchema } from '@/lib/wire/access';
import { originOf } from './origin';
import { checkPassword, findUser } from './passwords';
import {
  closeSession,
  openSession,
  SESSION_COOKIE,
  SESSION_SECONDS,
  type SessionToken,
  sessionSecret,
} from './sessions';
import { oidcProviders, verifiedEmail } from './single-sign-on';

class Throttled extends CredentialsSignin {
  override code = 'throttled';
}

const password = Credentials({
  credentials: { email: {}, password: {} },
  async authorize(given) {
    const email = emailSchema.safeParse(given.email);
    if (!email.success || typeof given.password !== 'string') return null;
    const result = await checkPassword(email.data, given.password);
    if (result === 'throttled') throw new Throttled();
    return result === 'wrong' ? null : result;
  },
});

const refused = (code: string) => `/sign-in?error=AccessDenied&code=${code}`;

function configFor(request: Request): NextAuthConfig {
  // Opened while sign-in can still be refused with a reason, and put in the cookie a step later.
  let opened: SessionToken | undefined;
  return {
    basePath: '/api/auth',
    secret: sessionSecret(),
    trustHost: true,
    providers: [password, ...oidcProviders()],
    pages: { signIn: '/sign-in', error: '/sign-in' },
    session: { strategy: 'jwt', maxAge: SESSION_SECONDS },
    cookies: { sessionToken: { name: SESSION_COOKIE } },
    callbacks: {
      async signIn({ user, account, profile }) {
        let userId = user.id;
        if (account?.provider !== 'credentials') {
          const email = verifiedEmail(profile);
          if (!email) return refused('unverified_email');
          userId = (await findUser(email))?.id;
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
export async function handleAuth(incoming: Request): Promise<Response> {
  const { pathname, search } = new URL(incoming.url);
  const request = new Request(`${originOf(incoming.headers)}${pathname}${search}`, {
    method: incoming.method,
    headers: incoming.headers,
    body: incoming.body,
    duplex: 'half',
  } as RequestInit);
  const { handlers } = NextAuth(configFor(request));
  return handlers[request.method === 'POST' ? 'POST' : 'GET'](request as NextRequest);
}
