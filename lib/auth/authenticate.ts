import { forbidden, Problem } from '@/lib/core/errors';
import { TENANT_HEADER } from '@/lib/core/vocabulary';
import { isSameSecret } from '@/lib/runtime/secrets';
import { setting } from '@/lib/runtime/settings';
import type { Actor } from './actor';
import { actorForToken } from './key-actor';
import { localActor } from './local-actor';
import { isCrossSite } from './origin';
import { countCall } from './rate-limit';
import { actorForCookie, sessionCookieIn } from './sessions';

export interface AuthOptions {
  /** A further header that may carry the key. */
  keyHeader?: string;
  /** On a private single-tenant server, a call from the same machine needs no key. */
  keyless?: boolean;
}

function tokenIn(headers: Headers, keyHeader?: string): string | undefined {
  const bearer = /^bearer\s+(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  return (
    (keyHeader && headers.get(keyHeader)) ||
    bearer ||
    headers.get('x-api-key') ||
    headers.get('x-ls-token') ||
    undefined
  );
}

async function identify({ headers, method, url }: Request, options: AuthOptions): Promise<Actor> {
  const token = tokenIn(headers, options.keyHeader);
  if (token) return actorForToken(token);
  const cookie = sessionCookieIn(headers);
  if (cookie) {
    if (method !== 'GET' && method !== 'HEAD' && isCrossSite(headers)) {
      throw forbidden('A signed-in browser may call this only from the console itself.', 'cross_site');
    }
    const named = headers.get(TENANT_HEADER) || new URL(url).searchParams.get('tenant');
    const person = await actorForCookie(cookie, named);
    if (!person) throw new Problem(401, 'signed_out', 'This session has ended. Sign in again.');
    if (named && named !== person.tenantId)
      throw forbidden('You are not a member of this tenant.', 'not_a_member');
    return person;
  }
  const local = options.keyless ? await localActor(headers) : null;
  if (!local) throw new Problem(401, 'missing_key', 'Send a key in the header "Authorization: Bearer KEY".');
  return local;
}

/** Turns a call into an actor, or throws a 401, 403 or 429. */
export async function authenticate(request: Request, options: AuthOptions = {}): Promise<Actor> {
  const actor = await identify(request, options);
  if (actor.type === 'key') countCall(actor.id);
  return actor;
}

/** A monitoring system's own token, which reads the metrics and nothing else. */
export function isScraper(headers: Headers): boolean {
  const [expected, given] = [setting('DOORWARD_METRICS_TOKEN'), tokenIn(headers)];
  return expected !== undefined && given !== undefined && isSameSecret(given, expected);
}
