import { z } from 'zod';

const time = z.iso.datetime();
export const address = z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).max(2000);
const base64 = z.string().regex(/^[\w+/-]{1,200}={0,2}$/, 'must be base64url');

/** What a browser's `PushSubscription.toJSON()` gives. */
export const subscriptionBody = z.object({
  endpoint: address,
  keys: z.object({ p256dh: base64, auth: base64 }),
});
export type Subscription = z.infer<typeof subscriptionBody>;

export const pushStateSchema = z.object({
  public_key: z.string().describe("The server's VAPID key"),
  subscribed: z.boolean().describe('Whether this browser takes pushes'),
  devices: z.int().describe("How many of the person's devices do"),
});
export type PushState = z.infer<typeof pushStateSchema>;

export const pushTestSchema = z.object({ sent: z.int(), errors: z.array(z.string()) });
export type PushTest = z.infer<typeof pushTestSchema>;

export const WEBHOOK_EVENTS = [
  'request.held',
  'request.escalated',
  'request.approved',
  'request.denied',
  'request.expired',
  'request.withdrawn',
  'request.blocked',
] as const;
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

/** Named as in the ledger, whose entries they pass on. */
export const CHANGE_EVENTS = [
  'policy.published',
  'agent.changed',
  'tenant.paused',
  'tenant.resumed',
  'key.created',
  'key.narrowed',
  'key.revoked',
  'member.added',
  'member.changed',
  'member.removed',
] as const;
export type ChangeEventName = (typeof CHANGE_EVENTS)[number];

/** Sent only to a webhook that asks for them. */
export const MACHINE_EVENTS = ['machine.silent', 'machine.behind', 'machine.removed'] as const;
export type MachineEvent = (typeof MACHINE_EVENTS)[number];
export const ALL_EVENTS = [...WEBHOOK_EVENTS, ...MACHINE_EVENTS, ...CHANGE_EVENTS] as const;

const format = z.enum(['standard', 'slack']);
const events = z.array(z.enum(ALL_EVENTS)).min(1).max(50);
const name = z
  .string()
  .trim()
  .max(100)
  .regex(/^\P{Cc}*$/u, 'must be one line of text');

export const webhookBody = z.object({
  name: name.optional(),
  url: address,
  format: format.default('standard'),
  events: events.default([...WEBHOOK_EVENTS]),
});
export type WebhookBody = z.infer<typeof webhookBody>;

export const webhookPatch = z.object({ name, url: address, format, events, enabled: z.boolean() }).partial();
export type WebhookPatch = z.infer<typeof webhookPatch>;

export const webhookSchema = z
  .object({
    id: z.uuid(),
    name: z.string().nullable(),
    host: z.string().describe('The rest of the address is not shown again'),
    format,
    events,
    enabled: z.boolean(),
    created_at: time,
  })
  .meta({ id: 'Webhook' });
export type Webhook = z.infer<typeof webhookSchema>;
export const newWebhookSchema = webhookSchema.extend({ secret: z.string().describe('Shown once') });
export type NewWebhook = z.infer<typeof newWebhookSchema>;

export const deliverySchema = z
  .object({
    id: z.uuid().describe('Sent as `webhook-id`, the same on every attempt'),
    event: z.enum([...ALL_EVENTS, 'webhook.test']),
    request_id: z.uuid().nullable(),
    seq: z.int().nullable().describe('The ledger entry, where it tells of a change'),
    status: z.enum(['pending', 'delivered', 'failed']),
    attempts: z.int(),
    response_status: z.int().nullable(),
    error: z.string().nullable(),
    created_at: time,
    next_attempt_at: time.nullable(),
  })
  .meta({ id: 'Delivery' });
export type Delivery = z.infer<typeof deliverySchema>;
