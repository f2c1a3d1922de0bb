import { testWebhook } from '@/lib/gateway/notifications/webhooks/manage';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { deliverySchema } from '@/lib/wire/notifications';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/webhooks/{id}/test',
    summary: 'Send a test event, and reply with how it went',
    access: ['admin'],
    reply: deliverySchema,
    handle: ({ actor, params }) => testWebhook(actor, params.id),
  }),
);
