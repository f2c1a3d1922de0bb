import { sendTestPush } from '@/lib/gateway/notifications/push/send';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pushTestSchema } from '@/lib/wire/notifications';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/me/push/test',
    summary: "Send a test push to the person's devices",
    access: 'anyone',
    reply: pushTestSchema,
    handle: ({ actor }) => sendTestPush(actor),
  }),
);
