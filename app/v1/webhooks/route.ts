import { createWebhook, listWebhooks } from '@/lib/gateway/notifications/webhooks/manage';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { newWebhookSchema, webhookBody, webhookSchema } from '@/lib/wire/notifications';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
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
);
