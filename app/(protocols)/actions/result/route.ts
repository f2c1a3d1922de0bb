import { z } from 'zod';
import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { resultReply, waitQuery } from '@/lib/wire/geometra';
import { geometraRoute } from '../../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'GET',
    path: '/actions/result',
    summary: "An action's result, as soon as it is neither awaiting approval nor executing",
    access: ['read', 'request'],
    query: z.object({ id: z.string(), wait: waitQuery.shape.wait }),
    reply: resultReply,
    handle: ({ actor, query: { id, wait }, request: { signal } }) =>
      geometra.result(actor, id, { wait, signal }),
  }),
);
