import { z } from 'zod';
import { sendTestPush } from '@/lib/gateway/team/push/send';
import { pushState, subscribe, unsubscribe } from '@/lib/gateway/team/push/subscriptions';
import {
  createWebhook,
  deleteWebhook,
  listDeliveries,
  listWebhooks,
  resendDelivery,
  testWebhook,
  updateWebhook,
} from '@/lib/gateway/team/webhooks/manage';
import { endpoint } from '@/lib/http/endpoint';
import {
  deliverySchema,
  newWebhookSchema,
  pushStateSchema,
  pushTestSchema,
  subscriptionBody,
  webhookBody,
  webhookPatch,
  webhookSchema,
} from '@/lib/wire/notifications';
import { pageOf, pageQuery } from '@/lib/wire/page';

export const notificationEndpoints = [
  endpoint({
    method: 'GET',
    path: '/v1/me/push',
    summary: "The server's push key, and whether this browser takes pushes",
    access: 'anyone',
    reply: pushStateSchema,
    handle: ({ actor }) => pushState(actor),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/me/push',
    summary: 'Subscribe this browser to pushes',
    access: 'anyone',
    body: subscriptionBody,
    reply: pushStateSchema,
    handle: ({ actor, body }) => subscribe(actor, body),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/me/push',
    summary: 'Stop pushes to this browser',
    access: 'anyone',
    reply: pushStateSchema,
    handle: ({ actor }) => unsubscribe(actor),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/me/push/test',
    summary: "Send a test push to the person's devices",
    access: 'anyone',
    reply: pushTestSchema,
    handle: ({ actor }) => sendTestPush(actor),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/webhooks',
    summary: 'Add a webhook',
    access: ['admin'],
    body: webhookBody,
    reply: newWebhookSchema,
    handle: ({ actor, body }) => createWebhook(actor, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/webhooks',
    summary: 'List webhooks',
    access: ['admin'],
    reply: pageOf(webhookSchema),
    handle: async ({ actor }) => ({ items: await listWebhooks(actor), next_cursor: null }),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/webhooks/{id}',
    summary: 'Switch a webhook on or off, or change its events',
    access: ['admin'],
    body: webhookPatch,
    reply: webhookSchema,
    handle: ({ actor, params, body }) => updateWebhook(actor, params.id, body),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/webhooks/{id}',
    summary: 'Delete a webhook and its log',
    access: ['admin'],
    handle: ({ actor, params }) => deleteWebhook(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/webhooks/{id}/test',
    summary: 'Send a test event, and reply with how it went',
    access: ['admin'],
    reply: deliverySchema,
    handle: ({ actor, params }) => testWebhook(actor, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/webhooks/{id}/deliveries',
    summary: "A webhook's deliveries of the last 30 days, newest first",
    access: ['admin'],
    query: z.object(pageQuery),
    reply: pageOf(deliverySchema),
    handle: ({ actor, params, query }) => listDeliveries(actor, params.id, query),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/webhooks/{id}/deliveries/{delivery}/resend',
    summary: 'Send a delivery again, now',
    access: ['admin'],
    reply: deliverySchema,
    handle: ({ actor, params }) => resendDelivery(actor, params.id, params.delivery),
  }),
];
