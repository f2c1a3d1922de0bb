import { z } from 'zod';
import { collectKey } from '@/lib/gateway/team/connect';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { collectedSchema } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/connections/collect',
    summary: "Collect a machine's request-only key, once its code is confirmed",
    access: 'public',
    body: z.object({ device_code: z.string().min(1).max(200) }),
    reply: collectedSchema,
    handle: ({ body }) => collectKey(body.device_code),
  }),
);
