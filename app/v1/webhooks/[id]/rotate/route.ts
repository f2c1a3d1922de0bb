import { rotateWebhookSecret } from '@/lib/gateway/notifications/webhooks/rotate-secret';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { newWebhookSchema } from '@/lib/wire/notifications';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/webhooks/{id}/rotate',
    summary: 'Replace the signing secret, and reply with the new one',
    access: ['admin'],
    reply: newWebhookSchema,
    handle: ({ actor, params }) => rotateWebhookSecret(actor, params.id),
  }),
);
