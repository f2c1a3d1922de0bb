import { z } from 'zod';
import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { replayQuery, replaySchema } from '@/lib/wire/geometra';
import { geometraRoute } from '../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'GET',
    path: '/replay',
    summary: "A session's frames and actions, 100 actions at a time",
    access: ['read'],
    query: replayQuery,
    reply: z.object({ replay: replaySchema }),
    handle: ({ actor, query }) => geometra.replay(actor, query.app, query),
  }),
);
