import { z } from 'zod';
import { warningsFor } from '@/lib/gateway/policy/publish';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { versioned } from '../versioned';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/policy/warnings',
    summary: "List what a policy would fail to do with today's people and agents",
    access: ['read'],
    body: versioned.pick({ document: true }),
    reply: z.object({ warnings: z.array(z.string()) }),
    handle: async ({ actor, body }) => ({ warnings: await warningsFor(actor, body.document) }),
  }),
);
