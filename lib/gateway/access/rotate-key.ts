import { eq } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { conflict, notFound } from '@/lib/core/errors';
import { keys } from '@/lib/db/schema/access';
import { write } from '@/lib/ledger/writer';
import type { NewKey } from '@/lib/wire/access';
import { issueKey } from './issue-key';
import { listKeys, revokeKeys } from './keys';

async function managedKey(actor: Actor, id: string) {
  const key = (await listKeys(actor)).find((each) => each.id === id);
  if (!key) throw notFound('key');
  return key;
}

/** The new key stands for whoever rotated it, so that nobody comes to hold another person's vote or powers. */
export async function rotateKey(actor: Actor, id: string): Promise<NewKey> {
  const { name, scopes, agent_id } = await managedKey(actor, id);
  if (!agent_id) requireScope(actor, 'admin');
  const made = await write(actor.tenantId, async (w) => {
    const [old] = await w.tx.select().from(keys).where(eq(keys.id, id));
    if (!old || old.revoked_at)
      return conflict('key_revoked', 'This key is already revoked. Make a new one.');
    if (old.setting)
      return conflict('key_from_setting', `This key comes from ${old.setting}. Change it there.`);
    const instanceAdmin = old.instance_admin && actor.instanceAdmin;
    // The new one first, so that its agent is never without a key.
    const issued = await issueKey(w, {
      name,
      scopes,
      maker: actor,
      agentId: agent_id ?? undefined,
      instanceAdmin,
    });
    await revokeKeys(w, actor.id, eq(keys.id, id));
    return issued;
  });
  return { ...(await managedKey(actor, made.id)), token: made.token };
}
