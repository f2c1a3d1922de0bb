import { nextItem } from '@/lib/gateway/labels/desk';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { nextItemBody, nextItemSchema } from '@/lib/wire/labels';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/desk/next',
    summary: 'Take the next request to label; nobody else gets it for 15 minutes',
    access: ['label'],
    body: nextItemBody,
    reply: nextItemSchema,
    handle: ({ actor, body }) => nextItem(actor, body),
  }),
);
