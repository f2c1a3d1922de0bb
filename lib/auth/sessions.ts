import { randomUUID } from 'node:crypto';
import { eq, lt } from 'drizzle-orm';
import { decode, encode } from 'next-auth/jwt';
import { sessions } from '@/lib/db/schema/access';
import { storable } from '@/lib/db/schema/columns';
import { callDefiner, type Tx, withUser } from '@/lib/db/transaction';
import { deriveKey } from '@/lib/runtime/secrets';
import { numberSetting } from '@/lib/runtime/settings';
import { type Membership, type PersonActor, ROLE_SCOPES } from './actor';

export const SESSION_COOKIE = 'doorward.session';

export function sessionSeconds(): number {
  const hours = numberSetting('DOORWARD_SESSION_HOURS', 30 * 24);
  if (hours < 1 || hours > 9600) throw new Error('DOORWARD_SESSION_HOURS must be from 1 to 9600.');
  return hours * 3600;
}

export const sessionSecret = (): string => deriveKey('sessions').toString('hex');

/** What the cookie holds: the person, and the row that keeps them signed in. */
export type SessionToken = { sub: string; sid: string };

interface NewSession {
  userId: string;
  method: string;
  userAgent: string;
  tenantId?: string;
  pairedFrom?: string[];
}

/** In a transaction that reaches this person's rows. */
export async function insertSession(
  tx: Tx,
  { userId, method, userAgent, tenantId, pairedFrom }: NewSession,
): Promise<string> {
  const id = randomUUID();
  await tx.delete(sessions).where(lt(sessions.expires_at, new Date()));
  await tx.insert(sessions).values({
    id,
    user_id: userId,
    active_tenant: tenantId,
    paired_from: pairedFrom,
    method,
    user_agent: storable(userAgent.slice(0, 300)),
    expires_at: new Date(Date.now() + sessionSeconds() * 1000),
  });
  return id;
}

/** Gives nothing for a person who belongs to no tenant: there would be nothing to show them. */
export async function openSession(session: NewSession): Promise<SessionToken | undefined> {
  const sid = await withUser(session.userId, (tx) => insertSession(tx, session));
  const found = await callDefiner<FoundSession | null>('find_session', sid);
  if (found?.tenants.length) return { sub: session.userId, sid };
  await closeSession(session.userId, sid);
  return undefined;
}

/** A `Set-Cookie` value with the same cookie that next-auth sets. */
export async function sessionCookie(token: SessionToken, origin: string): Promise<string> {
  const value = await encode({
    token,
    secret: sessionSecret(),
    salt: SESSION_COOKIE,
    maxAge: sessionSeconds(),
  });
  const secure = origin.startsWith('https:') ? '; Secure' : '';
  return `${SESSION_COOKIE}=${value}; Path=/; Max-Age=${sessionSeconds()}; HttpOnly; SameSite=Lax${secure}`;
}

export async function closeSession(userId: string, sessionId: string): Promise<void> {
  await withUser(userId, (tx) => tx.delete(sessions).where(eq(sessions.id, sessionId)));
}

export interface FoundSession {
  user_id: string;
  email: string;
  name: string;
  instance_admin: boolean;
  active_tenant: string | null;
  tenants: Membership[];
}

export const sessionCookieIn = (headers: Headers) => cookieIn(headers, SESSION_COOKIE);

export function cookieIn(headers: Headers, name: string): string | undefined {
  const prefix = `${name}=`;
  const cookies = headers.get('cookie')?.split(/; */);
  return cookies?.find((cookie) => cookie.startsWith(prefix))?.slice(prefix.length) || undefined;
}

/** Roles are read afresh on each call, so a change or a removal takes effect at once. `tenantId` is preferred, if it is theirs. */
export async function actorForCookie(cookie: string, tenantId?: string | null): Promise<PersonActor | null> {
  const token = await decode({ token: cookie, secret: sessionSecret(), salt: SESSION_COOKIE }).catch(
    () => null,
  );
  if (typeof token?.sid !== 'string') return null;
  const session = await callDefiner<FoundSession | null>('find_session', token.sid);
  const membership = (wanted?: string | null) => session?.tenants.find(({ id }) => id === wanted);
  const tenant = membership(tenantId) ?? membership(session?.active_tenant) ?? session?.tenants[0];
  if (!session || !tenant) return null;
  const id = `user:${session.user_id}`;
  return {
    type: 'person',
    id,
    tenantId: tenant.id,
    name: session.name,
    email: session.email,
    role: tenant.role,
    scopes: ROLE_SCOPES[tenant.role],
    personId: session.user_id,
    voterId: id,
    instanceAdmin: session.instance_admin,
    policyVersion: tenant.policy_version,
    tenantPaused: tenant.paused,
    sessionId: token.sid,
    tenants: session.tenants,
  };
}
