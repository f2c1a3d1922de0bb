import { readReport } from '@/lib/gateway/oversight/report';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { oversightReportSchema, periodQuery } from '@/lib/wire/oversight';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/oversight/report',
    summary: "A period's votes and policy changes, and a verification of the whole ledger",
    access: ['read'],
    query: periodQuery,
    reply: oversightReportSchema,
    handle: ({ actor, query }) => readReport(actor, query),
  }),
);
