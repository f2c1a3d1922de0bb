import { eq } from 'drizzle-orm';
import { headers } from 'next/headers';
import { isUuid } from '@/lib/core/parse';
import { agents, sessions } from '@/lib/db/schema/access';
import { requests } from '@/lib/db/schema/requests';
import { withTenant, withUser } from '@/lib/db/transaction';
import type { Me } from '@/lib/wire/access';
import type { PersonActor } from './actor';
import { describeActor } from './describe-actor';
import { actorForCookie, sessionCookieIn } from './sessions';

/** Which of the person's tenants a link leads to: the one that it names, or that has its request or agent. */
async function tenantOfLink(person: PersonActor, path: string): Promise<string | undefined> {
  const { pathname, searchParams } = new URL(path, 'http://console.invalid');
  const theirs = new Set([person.tenantId, ...person.tenants.map(({ id }) => id)]);
  const named = searchParams.get('tenant');
  if (named && theirs.has(named)) return named;
  const [, page, id = ''] = pathname.split('/');
  if (theirs.size === 1 || !isUuid(id)) return undefined;
  const table = page === 'agents' ? agents : requests;
  for (const tenantId of theirs) {
    if (await withTenant(tenantId, async (tx) => await tx.$count(table, eq(table.id, id)))) return tenantId;
  }
  return undefined;
}

/** Who is opening the page at `path`, if anyone is signed in. A link into another of their tenants moves them there. */
export async function currentPerson(path: string): Promise<Me | null> {
  const sent = await headers();
  const cookie = sessionCookieIn(sent);
  let person = cookie ? await actorForCookie(cookie) : null;
  if (!cookie || !person) return null;
  const { personId, sessionId, tenantId } = person;
  const linked = (await tenantOfLink(person, path)) ?? tenantId;
  if (linked !== tenantId) {
    await withUser(personId, (tx) =>
      tx.update(sessions).set({ active_tenant: linked }).where(eq(sessions.id, sessionId)),
    );
    person = await actorForCookie(cookie, linked);
  }
  return person && describeActor(person, sent);
}
