import { pushState, subscribe, unsubscribe } from '@/lib/gateway/notifications/push/subscriptions';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pushStateSchema, subscriptionBody } from '@/lib/wire/notifications';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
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
);
