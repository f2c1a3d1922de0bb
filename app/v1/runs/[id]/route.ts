import { readRun } from '@/lib/gateway/runs/records';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { runRecordSchema } from '@/lib/wire/runs';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/runs/{id}',
    summary: "Read a run's plan, sources, provenance, artifact record and receipt",
    access: ['read', 'request'],
    reply: runRecordSchema,
    handle: ({ actor, params }) => readRun(actor, params.id),
  }),
);
