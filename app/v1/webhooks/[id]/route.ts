import { deleteWebhook, updateWebhook } from '@/lib/gateway/notifications/webhooks/manage';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { webhookPatch, webhookSchema } from '@/lib/wire/notifications';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'PATCH',
    path: '/v1/webhooks/{id}',
    summary: 'Edit a webhook, or switch it on or off',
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
);
