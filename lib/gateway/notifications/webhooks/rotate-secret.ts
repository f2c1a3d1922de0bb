import { eq } from 'drizzle-orm';
import type { Actor } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { webhooks } from '@/lib/db/schema/team';
import { write } from '@/lib/ledger/writer';
import { newWebhookSecret } from '@/lib/notify/webhook';
import { encrypt } from '@/lib/runtime/secrets';
import type { NewWebhook } from '@/lib/wire/notifications';
import { listWebhooks } from './manage';

export async function rotateWebhookSecret(actor: Actor, id: string): Promise<NewWebhook> {
  const webhook = (await listWebhooks(actor)).find((each) => each.id === id);
  if (!webhook) throw notFound('webhook');
  const secret = newWebhookSecret();
  await write(actor.tenantId, async (w) => {
    await w.tx
      .update(webhooks)
      .set({ secret: encrypt(secret, id) })
      .where(eq(webhooks.id, id));
    w.append({ event: 'webhook.secret_rotated', actorId: actor.id, payload: { id } });
  });
  return { ...webhook, secret };
}
