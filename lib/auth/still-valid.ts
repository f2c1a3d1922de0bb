import { and, eq, isNull } from 'drizzle-orm';
import { Problem } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { keys } from '@/lib/db/schema/access';
import { callDefiner, withTenant } from '@/lib/db/transaction';
import type { Actor } from './actor';
import type { FoundSession } from './sessions';

/** For a call that has waited: its key may have been revoked, or its person removed, since it was let in. */
export async function requireStillValid(actor: Actor): Promise<void> {
  if (actor.type === 'person') {
    const session = await callDefiner<FoundSession | null>('find_session', actor.sessionId);
    if (session?.tenants.some(({ id }) => id === actor.tenantId)) return;
    throw new Problem(401, 'signed_out', 'This session has ended. Sign in again.');
  }
  const id = actor.id.slice('key:'.length);
  // The keyless local agent has nothing to revoke.
  if (!isUuid(id)) return;
  const isLive = and(eq(keys.id, id), isNull(keys.revoked_at));
  if (await withTenant(actor.tenantId, async (tx) => await tx.$count(keys, isLive))) return;
  throw new Problem(401, 'revoked_key', 'This key has been revoked.');
}
