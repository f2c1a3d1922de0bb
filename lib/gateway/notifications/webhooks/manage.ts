import { randomUUID } from 'node:crypto';
import { and, asc, desc, eq, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput, conflict, notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { webhookDeliveries, webhooks } from '@/lib/db/schema/team';
import { withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { resolvePublic } from '@/lib/net/safe-fetch';
import { newWebhookSecret } from '@/lib/notify/webhook';
import { encrypt } from '@/lib/runtime/secrets';
import type { Delivery, NewWebhook, Webhook, WebhookBody, WebhookPatch } from '@/lib/wire/notifications';
import type { Page } from '@/lib/wire/page';
import { queueChanges } from './changes';
import { attemptDelivery, findDelivery } from './deliver';
import { type DeliveryRow, logDelivery, type WebhookRow } from './outbox';

/** Each one adds work to the commit of every hold. */
const MOST_WEBHOOKS = 20;

const toWebhook = ({ id, name, host, format, events, enabled, created_at }: WebhookRow): Webhook => ({
  id,
  name,
  host,
  format,
  events,
  enabled,
  created_at: created_at.toISOString(),
});

const toDelivery = ({
  tenant_id,
  webhook_id,
  created_at,
  next_attempt_at,
  ...rest
}: DeliveryRow): Delivery => ({
  ...rest,
  created_at: created_at.toISOString(),
  next_attempt_at: next_attempt_at?.toISOString() ?? null,
});

async function findWebhook(actor: Actor, id: string): Promise<WebhookRow> {
  requireScope(actor, 'admin');
  const [row] = isUuid(id)
    ? await withTenant(actor.tenantId, (tx) => tx.select().from(webhooks).where(eq(webhooks.id, id)))
    : [];
  if (!row) throw notFound('webhook');
  return row;
}

export async function createWebhook(actor: Actor, body: WebhookBody): Promise<NewWebhook> {
  requireScope(actor, 'admin');
  const { url } = await resolvePublic(body.url);
  const [id, secret] = [randomUUID(), newWebhookSecret()];
  const shown = { id, host: url.host, format: body.format, events: [...new Set(body.events)], enabled: true };
  return write(actor.tenantId, async (w) => {
    if ((await w.tx.$count(webhooks)) >= MOST_WEBHOOKS) {
      return conflict('too_many_webhooks', `A tenant can have ${MOST_WEBHOOKS} webhooks. Delete one first.`);
    }
    const row = {
      ...shown,
      name: body.name || null,
      told_seq: w.tenant.head_seq,
      tenant_id: w.tenantId,
      url: encrypt(url.href, id),
      secret: encrypt(secret, id),
      created_at: w.now,
    };
    await w.tx.insert(webhooks).values(row);
    w.append({
      event: 'webhook.created',
      actorId: actor.id,
      payload: { id, format: row.format, events: row.events },
    });
    return { ...toWebhook(row), secret };
  });
}

export async function listWebhooks(actor: Actor): Promise<Webhook[]> {
  requireScope(actor, 'admin');
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx.select().from(webhooks).orderBy(asc(webhooks.created_at)),
  );
  return rows.map(toWebhook);
}

export async function updateWebhook(actor: Actor, id: string, patch: WebhookPatch): Promise<Webhook> {
  await findWebhook(actor, id);
  const url = patch.url && (await resolvePublic(patch.url)).url;
  return write(actor.tenantId, async (w) => {
    // What happened until now is told under the old settings, and never later under the new.
    const { seq: told_seq } = await w.flush();
    await queueChanges(w, w.now);
    const [row] = await w.tx
      .update(webhooks)
      .set({
        told_seq,
        enabled: patch.enabled,
        format: patch.format,
        events: patch.events && [...new Set(patch.events)],
        name: patch.name === '' ? null : patch.name,
        ...(url && { url: encrypt(url.href, id), host: url.host }),
      })
      .where(eq(webhooks.id, id))
      .returning();
    if (!row) return notFound('webhook');
    const { enabled, events, format } = row;
    const payload = { id, enabled, events, format, new_address: Boolean(url) };
    w.append({ event: 'webhook.changed', actorId: actor.id, payload });
    return toWebhook(row);
  });
}

export async function deleteWebhook(actor: Actor, id: string): Promise<void> {
  await findWebhook(actor, id);
  await write(actor.tenantId, async (w) => {
    await w.tx.delete(webhooks).where(eq(webhooks.id, id));
    w.append({ event: 'webhook.deleted', actorId: actor.id, payload: { id } });
  });
}

export async function testWebhook(actor: Actor, id: string): Promise<Delivery> {
  const webhook = await findWebhook(actor, id);
  const delivery = await write(actor.tenantId, (w) => logDelivery(w, id, 'webhook.test'));
  return toDelivery(await attemptDelivery(webhook, delivery, { retries: false }));
}

/** Sends a delivery once more, now. One that was waiting for its next turn keeps its retries. */
export async function resendDelivery(actor: Actor, webhookId: string, id: string): Promise<Delivery> {
  requireScope(actor, 'admin');
  const found = isUuid(id) ? await findDelivery(actor.tenantId, id) : undefined;
  if (found?.webhook.id !== webhookId) throw notFound('delivery');
  const retries = found.delivery.status === 'pending' && found.delivery.event !== 'webhook.test';
  return toDelivery(await attemptDelivery(found.webhook, found.delivery, { retries }));
}

export async function listDeliveries(
  actor: Actor,
  webhookId: string,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<Delivery>> {
  await findWebhook(actor, webhookId);
  if (cursor && !isUuid(cursor)) throw badInput('cursor: not one that this list returned');
  const older = cursor
    ? sql`(created_at, id) < (select created_at, id from webhook_deliveries where id = ${cursor})`
    : undefined;
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx
      .select()
      .from(webhookDeliveries)
      .where(and(eq(webhookDeliveries.webhook_id, webhookId), older))
      .orderBy(desc(webhookDeliveries.created_at), desc(webhookDeliveries.id))
      .limit(limit + 1),
  );
  const items = rows.slice(0, limit).map(toDelivery);
  return { items, next_cursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}
