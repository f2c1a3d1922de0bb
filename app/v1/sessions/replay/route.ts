import { z } from 'zod';
import { replaySession } from '@/lib/gateway/sessions/replay';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { sessionReplaySchema } from '@/lib/wire/traces';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/sessions/replay',
    summary:
      "Judge a session's requests under today's policy, and list those that it would decide differently",
    access: ['read', 'member'],
    query: z.object({ session_id: z.string().min(1), agent_id: z.uuid().optional() }),
    reply: sessionReplaySchema,
    handle: ({ actor, query }) => replaySession(actor, query.session_id, query.agent_id),
  }),
);
