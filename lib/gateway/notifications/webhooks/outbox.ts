import { randomUUID } from 'node:crypto';
import { and, arrayContains, eq, ne } from 'drizzle-orm';
import { PAUSED_RULE } from '@/lib/core/vocabulary';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { webhookDeliveries, webhooks } from '@/lib/db/schema/team';
import { prepared } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import {
  type Delivery,
  type MachineEvent,
  WEBHOOK_EVENTS,
  type WebhookEvent,
} from '@/lib/wire/notifications';
import type { Change } from '../../kinds/handler';
import { schedule } from '../../tasks/schedule';

export type WebhookRow = typeof webhooks.$inferSelect;
export type DeliveryRow = typeof webhookDeliveries.$inferSelect;

function eventOf({ event, before, after }: Change): WebhookEvent | undefined {
  if (event === 'request.escalated') return event;
  // What was let through never waited for anyone.
  if (before?.status === after.status || before?.status === 'allowed') return undefined;
  return WEBHOOK_EVENTS.find((name) => name === `request.${after.status}`);
}

/** Programs get every event. A channel is read by people, who hear of a pause once. */
async function isNewsToPeople(write: Write, event: WebhookEvent, request: RequestRow): Promise<boolean> {
  if (!request.rule_ids.includes(PAUSED_RULE)) return true;
  if (event !== 'request.held') return false;
  await write.flush();
  const earlier = and(
    eq(requests.status, 'held'),
    ne(requests.id, request.id),
    arrayContains(requests.rule_ids, [PAUSED_RULE]),
    write.tenant.paused ? undefined : eq(requests.agent_id, request.agent_id),
  );
  return (await write.tx.$count(requests, earlier)) === 0;
}

export async function logDelivery(
  write: Write,
  webhook_id: string,
  event: Delivery['event'],
  about: Partial<Pick<DeliveryRow, 'request_id' | 'install_id' | 'seq' | 'created_at'>> = {},
) {
  const delivery: DeliveryRow = {
    id: randomUUID(),
    tenant_id: write.tenantId,
    webhook_id,
    event,
    request_id: null,
    install_id: null,
    seq: null,
    status: 'pending',
    attempts: 0,
    response_status: null,
    error: null,
    created_at: write.now,
    next_attempt_at: write.now,
    ...about,
  };
  await write.tx.insert(webhookDeliveries).values(delivery);
  return delivery;
}

const listeningTo = ({ tx }: Write, event: WebhookEvent | MachineEvent) =>
  prepared(
    tx
      .select({ id: webhooks.id, format: webhooks.format })
      .from(webhooks)
      .where(and(eq(webhooks.enabled, true), arrayContains(webhooks.events, [event]))),
  );

/** Part of the change's own transaction: a crash loses no delivery, and no receiver is waited for. */
export async function queueWebhooks(write: Write, change: Change): Promise<void> {
  const event = eventOf(change);
  if (!event) return;
  for (const { id, format } of await listeningTo(write, event)) {
    if (format === 'slack' && !(await isNewsToPeople(write, event, change.after))) continue;
    const delivery = await logDelivery(write, id, event, { request_id: change.after.id });
    await schedule(write, { name: 'webhook.deliver', key: delivery.id });
  }
}

export async function queueMachineWebhooks(
  write: Write,
  event: MachineEvent,
  installId: string,
): Promise<void> {
  for (const { id } of await listeningTo(write, event)) {
    const delivery = await logDelivery(write, id, event, { install_id: installId });
    await schedule(write, { name: 'webhook.deliver', key: delivery.id });
  }
}
