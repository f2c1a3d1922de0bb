import { z } from 'zod';
import { datasetLines, SPLITS } from '@/lib/gateway/labels/dataset';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/dataset',
    summary: "Export the labelled requests in LGH's format",
    access: ['read'],
    query: z.object({ split: z.enum(SPLITS).optional() }),
    reply: 'application/x-ndjson',
    handle: ({ actor, query }) =>
      download(datasetLines(actor, query.split), 'application/x-ndjson', 'doorward-dataset.jsonl'),
  }),
);
