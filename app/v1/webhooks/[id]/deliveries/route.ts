import { z } from 'zod';
import { listDeliveries } from '@/lib/gateway/notifications/webhooks/manage';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { deliverySchema } from '@/lib/wire/notifications';
import { pageOf, pageQuery } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/webhooks/{id}/deliveries',
    summary: "A webhook's deliveries of the last 30 days, newest first",
    access: ['admin'],
    query: z.object(pageQuery),
    reply: pageOf(deliverySchema),
    handle: ({ actor, params, query }) => listDeliveries(actor, params.id, query),
  }),
);
