import { endpoint } from '@/lib/http/endpoint';
import { eventStream } from '@/lib/http/event-stream';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/events',
    summary: 'Follow changes as server-sent events. The stream ends each minute; reconnect',
    access: ['read'],
    reply: 'text/event-stream',
    handle: ({ actor, request }) => eventStream(actor.tenantId, request.signal),
  }),
);
