import { testSlack } from '@/lib/gateway/notifications/slack/app';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pushTestSchema } from '@/lib/wire/notifications';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/slack/test',
    summary: 'Post a test to each channel, and to yourself',
    access: ['admin'],
    reply: pushTestSchema,
    handle: ({ actor }) => testSlack(actor),
  }),
);
