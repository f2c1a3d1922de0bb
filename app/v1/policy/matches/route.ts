import { z } from 'zod';
import { findMatches } from '@/lib/gateway/policy/recent-calls';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { jsonObject } from '@/lib/wire/kinds/common';
import { matchesSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/policy/matches',
    summary: 'Find the recent calls that a rule matches, leaving its total aside',
    access: ['read'],
    body: z.object({ rule: jsonObject }),
    reply: matchesSchema,
    handle: ({ actor, body }) => findMatches(actor, body.rule),
  }),
);
