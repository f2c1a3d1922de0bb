import { z } from 'zod';
import { resetLessons } from '@/lib/gateway/answers/record';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'DELETE',
    path: '/v1/agents/{id}/answers/lessons',
    summary: "Reset what was learned about an agent's answers",
    access: ['approve'],
    reply: z.object({ reset: z.int() }),
    handle: ({ actor, params }) => resetLessons(actor, params.id),
  }),
);
