import { authenticate, isScraper } from '@/lib/auth/authenticate';
import { metricsFor } from '@/lib/gateway/operations/metrics';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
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
);
