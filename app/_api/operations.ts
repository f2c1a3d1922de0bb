import { z } from 'zod';
import { authenticate, isScraper } from '@/lib/auth/authenticate';
import { checkHealth } from '@/lib/gateway/operations/health';
import { metricsFor } from '@/lib/gateway/operations/metrics';
import { endpoint } from '@/lib/http/endpoint';

export const operationsEndpoints = [
  endpoint({
    method: 'GET',
    path: '/health',
    summary: '200 when decisions can be recorded',
    access: 'public',
    reply: z.object({
      ok: z.literal(true),
      service: z.string(),
      version: z.string(),
      token_required: z.boolean(),
    }),
    handle: () => checkHealth(),
  }),
  endpoint({
    method: 'GET',
    path: '/metrics',
    summary:
      "Prometheus metrics: a reader's own tenant, or all for an instance admin or DOORWARD_METRICS_TOKEN",
    access: 'public',
    reply: 'text/plain',
    async handle({ request }) {
      const text = await metricsFor(isScraper(request.headers) ? 'scraper' : await authenticate(request));
      return new Response(text, { headers: { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' } });
    },
  }),
];
