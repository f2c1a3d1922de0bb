import { z } from 'zod';
import { finishRun } from '@/lib/gateway/runs/finish';
import { readRun, sourcesBefore } from '@/lib/gateway/runs/records';
import { importDocuments, readEntry, removeEntry, viewRegistry } from '@/lib/gateway/runs/registry';
import { screen } from '@/lib/gateway/runs/screen';
import { listSessions, sessionReceipt } from '@/lib/gateway/runs/sessions';
import { startRun } from '@/lib/gateway/runs/start';
import { type Endpoint, endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import { receiptMarkdownOf, receiptV1Of } from '@/lib/judges/run/receipt-formats';
import { pageOf } from '@/lib/wire/page';
import { governingSchema, importBody, importedSchema, registrySchema } from '@/lib/wire/registry';
import { requestFilterQuery } from '@/lib/wire/request';
import {
  finishedRunSchema,
  finishRunBody,
  type RunReceipt,
  readBody,
  receiptQuery,
  redactBody,
  redactedSchema,
  runReceiptSchema,
  runRecordSchema,
  sessionReceiptQuery,
  sessionSchema,
  sourceReadSchema,
  startedRunSchema,
  startRunBody,
} from '@/lib/wire/runs';

function render(receipt: RunReceipt, format: z.output<typeof receiptQuery>['format']) {
  if (format === 'markdown')
    return new Response(receiptMarkdownOf(receipt), {
      headers: { 'content-type': 'text/markdown; charset=utf-8' },
    });
  return format === '1.0.0' ? receiptV1Of(receipt) : receipt;
}

export const runsEndpoints: Endpoint[] = [
  endpoint({
    method: 'GET',
    path: '/v1/registry',
    summary: 'List the runtime adapters, primitives, redaction policies and intents',
    access: ['read', 'request'],
    reply: registrySchema,
    handle: ({ actor }) => viewRegistry(actor),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/registry/import',
    summary: 'Register or replace pwcli-core documents: all of them, or none',
    access: ['admin'],
    body: importBody,
    reply: importedSchema,
    handle: ({ actor, body }) => importDocuments(actor, body.documents, body.names),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/registry/{type}/{id}',
    summary: 'Read one imported document',
    access: ['read'],
    reply: governingSchema,
    handle: ({ actor, params }) => readEntry(actor, params.type, params.id),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/registry/{type}/{id}',
    summary: 'Remove a document from the registry',
    access: ['admin'],
    reply: z.object({ type: z.string(), id: z.string() }),
    handle: ({ actor, params }) => removeEntry(actor, params.type, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/runs/{id}/start',
    summary: 'Spend an allowed or approved run, and get its redacted prompt and context pack',
    access: ['request'],
    body: startRunBody,
    reply: startedRunSchema,
    handle: ({ actor, params, body, request }) =>
      startRun(actor, params.id, body.proposal, idempotencyKeyOf(request)),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/runs/{id}/finish',
    summary: 'End a run, and get its redacted result and its receipt',
    access: ['request'],
    body: finishRunBody,
    reply: finishedRunSchema,
    handle: ({ actor, params, body }) => finishRun(actor, params.id, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/runs/{id}',
    summary: "Read a run's plan, sources, provenance, artifact record and receipt",
    access: ['read', 'request'],
    reply: runRecordSchema,
    handle: ({ actor, params }) => readRun(actor, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/runs/{id}/receipt',
    summary: "Read a run's receipt as JSON, as Markdown or as pwcli-core 1.0.0",
    access: ['read', 'request'],
    query: receiptQuery,
    reply: runReceiptSchema,
    handle: async ({ actor, params, query }) =>
      render((await readRun(actor, params.id)).receipt, query.format),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/reads',
    summary: 'Report untrusted text that an agent is about to read, and get it back redacted and fenced',
    access: ['request'],
    body: readBody,
    reply: redactedSchema,
    handle: ({ actor, body }) => screen(actor, { ...body, stage: 'before_prompt' }),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/redact',
    summary: 'Apply the redaction policies at one stage. When it is held, wait on the request and call again',
    access: ['request'],
    body: redactBody,
    reply: redactedSchema,
    handle: ({ actor, body }) => screen(actor, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/sources',
    summary: "List the untrusted text that a request's session or run had read before it",
    access: ['read', 'request'],
    reply: pageOf(sourceReadSchema),
    handle: async ({ actor, params }) => ({
      items: await sourcesBefore(actor, params.id),
      next_cursor: null,
    }),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/sessions',
    summary: 'List up to 100 agent sessions among the latest 10,000 requests that match',
    query: requestFilterQuery,
    access: ['read', 'request'],
    reply: pageOf(sessionSchema),
    handle: async ({ actor, query }) => ({ items: await listSessions(actor, query), next_cursor: null }),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/sessions/receipt',
    summary: "Read an agent session's receipt as JSON or Markdown",
    access: ['read', 'request'],
    query: sessionReceiptQuery,
    reply: runReceiptSchema,
    handle: async ({ actor, query }) =>
      render(await sessionReceipt(actor, query.session_id, query.agent_id), query.format),
  }),
];
