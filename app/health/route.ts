import { z } from 'zod';
import { checkHealth } from '@/lib/gateway/operations/health';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/health',
    summary: '200 when decisions can be recorded',
    access: 'public',
    reply: z.object({
      ok: z.boolean(),
      service: z.string(),
      version: z.string(),
      token_required: z.boolean(),
    }),
    handle: () => checkHealth(),
  }),
);
