import { readLogStream, setLogStream, stopLogStream } from '@/lib/gateway/log-stream/settings';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { logStreamBody, logStreamSchema } from '@/lib/wire/log-stream';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/log-stream',
    summary: 'Where the ledger streams to, and how far it has come',
    access: ['admin'],
    reply: logStreamSchema,
    handle: ({ actor }) => readLogStream(actor),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/log-stream',
    summary: 'Stream every ledger entry as OpenTelemetry logs, over OTLP',
    access: ['admin'],
    body: logStreamBody,
    reply: logStreamSchema,
    handle: ({ actor, body }) => setLogStream(actor, body),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/log-stream',
    summary: 'Stop streaming the ledger',
    access: ['admin'],
    handle: ({ actor }) => stopLogStream(actor),
  }),
);
