import { and, eq, lt } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { webhookDeliveries, webhooks } from '@/lib/db/schema/team';
import { withTenant } from '@/lib/db/transaction';
import { SYSTEM, write } from '@/lib/ledger/writer';
import type { Attempt } from '@/lib/notify/post';
import { sendWebhook, webhookBodyFor } from '@/lib/notify/webhook';
import { decrypt } from '@/lib/runtime/secrets';
import type { TaskHandler } from '../../tasks/schedule';
import { describeMachine, describeRequest } from '../describe';
import { describeChange } from './changes';
import type { DeliveryRow, WebhookRow } from './outbox';

/** About a day in all, as long as a hold lasts by default. */
const RETRY_SECONDS = [5, 30, 300, 1800, 7200, 18_000, 36_000, 36_000];
const LOG_SECONDS = 30 * 86_400;

async function send(
  webhook: WebhookRow,
  { id, tenant_id, event, request_id, install_id, seq, created_at }: DeliveryRow,
): Promise<Attempt> {
  const subject = request_id ? await describeRequest(tenant_id, request_id) : undefined;
  const machine = install_id ? await describeMachine(tenant_id, install_id) : undefined;
  const body = webhookBodyFor(webhook.format, {
    event,
    at: created_at,
    tenantId: tenant_id,
    subject,
    machine,
    change: seq ? await withTenant(tenant_id, (tx) => describeChange(tx, tenant_id, seq)) : undefined,
  });
  return sendWebhook({
    url: decrypt(webhook.url, webhook.id),
    secret: decrypt(webhook.secret, webhook.id),
    id,
    body,
  });
}

/** Makes one attempt and logs it. With `retries`, a failure leaves the delivery pending until its next turn. */
export async function attemptDelivery(
  webhook: WebhookRow,
  delivery: DeliveryRow,
  { retries }: { retries: boolean },
) {
  const { status: response_status, error, retryAfter = 0 } = await send(webhook, delivery);
  const isGone = response_status === 410;
  const delay = error && retries && !isGone ? RETRY_SECONDS[delivery.attempts] : undefined;
  const result = {
    status: error ? (delay ? 'pending' : 'failed') : 'delivered',
    attempts: delivery.attempts + 1,
    response_status,
    error,
    // Spread out, so that a receiver that comes back is not met by everything at once.
    next_attempt_at: delay
      ? secondsAfter(new Date(), Math.max(delay * (1 + Math.random() / 5), retryAfter))
      : null,
  } as const;
  await write(webhook.tenant_id, async (w) => {
    await w.tx.update(webhookDeliveries).set(result).where(eq(webhookDeliveries.id, delivery.id));
    const old = lt(webhookDeliveries.created_at, secondsAfter(w.now, -LOG_SECONDS));
    await w.tx.delete(webhookDeliveries).where(and(eq(webhookDeliveries.webhook_id, webhook.id), old));
    if (!isGone || !webhook.enabled) return;
    await w.tx.update(webhooks).set({ enabled: false }).where(eq(webhooks.id, webhook.id));
    w.append({ event: 'webhook.changed', actorId: SYSTEM, payload: { id: webhook.id, enabled: false } });
  });
  return { ...delivery, ...result };
}

export async function findDelivery(tenantId: string, id: string) {
  const [found] = await withTenant(tenantId, (tx) =>
    tx
      .select({ delivery: webhookDeliveries, webhook: webhooks })
      .from(webhookDeliveries)
      .innerJoin(webhooks, eq(webhooks.id, webhookDeliveries.webhook_id))
      .where(eq(webhookDeliveries.id, id)),
  );
  return found;
}

export const deliverWebhook: TaskHandler = async ({ tenantId, key }) => {
  const found = await findDelivery(tenantId, key);
  if (found?.delivery.status !== 'pending') return undefined;
  if (!found.webhook.enabled) {
    const set = { status: 'failed', error: 'The webhook was switched off.', next_attempt_at: null } as const;
    await write(tenantId, async ({ tx }) => {
      await tx.update(webhookDeliveries).set(set).where(eq(webhookDeliveries.id, key));
    });
    return undefined;
  }
  const { next_attempt_at } = await attemptDelivery(found.webhook, found.delivery, { retries: true });
  return next_attempt_at ? { again: next_attempt_at } : undefined;
};
