import { z } from 'zod';
import { denyMany } from '@/lib/gateway/requests/decide';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { decisionBody } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/deny',
    summary: 'Deny many held requests',
    access: ['approve', 'member'],
    body: z.object({ ids: z.array(z.uuid()).min(1).max(500), reason: decisionBody.shape.reason }),
    reply: z.object({
      denied: z.array(z.string()),
      skipped: z.array(z.object({ id: z.string(), code: z.string(), detail: z.string() })),
    }),
    handle: ({ actor, body }) => denyMany(actor, body.ids, body.reason),
  }),
);
