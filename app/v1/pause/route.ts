import { z } from 'zod';
import { pauseAll } from '@/lib/gateway/access/pause';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

const pause = z.object({ paused: z.boolean() });

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'PUT',
    path: '/v1/pause',
    summary: 'Pause or resume all agents',
    access: ['approve', 'admin'],
    body: pause,
    reply: pause,
    handle: ({ actor, body }) => pauseAll(actor, body.paused),
  }),
);
