import { resendDelivery } from '@/lib/gateway/notifications/webhooks/manage';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { deliverySchema } from '@/lib/wire/notifications';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/webhooks/{id}/deliveries/{delivery}/resend',
    summary: 'Send a delivery again, now',
    access: ['admin'],
    reply: deliverySchema,
    handle: ({ actor, params }) => resendDelivery(actor, params.id, params.delivery),
  }),
);
