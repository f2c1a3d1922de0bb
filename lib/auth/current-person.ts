import { headers } from 'next/headers';
import type { Me } from '@/lib/wire/access';
import { describeActor } from './describe-actor';
import { actorForCookie, sessionCookieIn } from './sessions';

/** Who is looking at the page being rendered, if anyone is signed in. */
export async function currentPerson(): Promise<Me | null> {
  const sent = await headers();
  const cookie = sessionCookieIn(sent);
  const person = cookie ? await actorForCookie(cookie) : null;
  return person && describeActor(person, sent);
}
