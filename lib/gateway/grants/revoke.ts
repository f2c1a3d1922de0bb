import { and, eq, isNull } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { grants } from '@/lib/db/schema/policy';
import { commit } from '@/lib/ledger/writer';
import type { Grant } from '@/lib/wire/grants';
import { readGrants } from './read';

/** It only tightens, so anyone who may approve can end anyone's grant. */
export async function revokeGrant(actor: Actor, id: string): Promise<Grant> {
  requireScope(actor, 'approve');
  if (!isUuid(id)) throw notFound('grant');
  const { value } = await commit(actor.tenantId, async (write) => {
    const [ended] = await write.tx
      .update(grants)
      .set({ revoked_at: write.now })
      .where(and(eq(grants.id, id), isNull(grants.revoked_at)))
      .returning();
    if (ended) {
      write.append({
        event: 'grant.revoked',
        actorId: actor.id,
        payload: { grant_id: id, used: ended.used },
      });
      write.announce({ topic: 'grant', id });
    }
    const [grant] = await readGrants(write.tx, eq(grants.id, id));
    return grant ?? notFound('grant');
  });
  return value;
}
