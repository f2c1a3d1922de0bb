import { z } from 'zod';
import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { appQuery, traceSchema } from '@/lib/wire/geometra';
import { geometraRoute } from '../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'GET',
    path: '/trace',
    summary: "The session's latest 100 events",
    access: ['read'],
    query: appQuery,
    reply: z.object({ trace: traceSchema }),
    handle: ({ actor, query }) => geometra.trace(actor, query.app),
  }),
);
