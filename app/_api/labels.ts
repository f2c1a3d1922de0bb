import { z } from 'zod';
import { createBatch, deleteBatch, readDesk } from '@/lib/gateway/labels/batches';
import { nextItem, suggestLabel } from '@/lib/gateway/labels/desk';
import { importPast } from '@/lib/gateway/labels/import';
import { saveLabel, undoLabel } from '@/lib/gateway/labels/label';
import { listDisagreements, listOwnLabels, readAgreement } from '@/lib/gateway/labels/read';
import { endpoint } from '@/lib/http/endpoint';
import {
  agreementSchema,
  batchBody,
  batchSchema,
  deskSchema,
  disagreementSchema,
  importBody,
  importReplySchema,
  labelBody,
  nextItemBody,
  nextItemSchema,
  pastLabelSchema,
  savedLabelSchema,
  suggestionSchema,
} from '@/lib/wire/labels';
import { pageOf, pageQuery } from '@/lib/wire/page';
import { figuresEndpoints } from './labels-figures';

export const labelsEndpoints = [
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/labels',
    summary: 'Label a request, or revise your label; the latest stands',
    access: ['label'],
    body: labelBody,
    reply: savedLabelSchema,
    handle: ({ actor, params, body }) => saveLabel(actor, params.id, body),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/labels/suggest',
    summary: 'Ask the teacher model for the seven answers; nothing is stored',
    access: ['label'],
    reply: suggestionSchema,
    handle: ({ actor, params, request }) => suggestLabel(actor, params.id, request.signal),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/labels',
    summary: 'List your own labels, newest first',
    access: ['label'],
    query: z.object(pageQuery),
    reply: pageOf(pastLabelSchema),
    handle: ({ actor, query }) => listOwnLabels(actor, query),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/labels/{id}',
    summary: 'Undo a label of yours, with its copies',
    access: ['label'],
    reply: z.object({ undone: z.int() }),
    handle: ({ actor, params }) => undoLabel(actor, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/desk',
    summary: "Read the labelling desk's batches and progress",
    access: ['label', 'read'],
    reply: deskSchema,
    handle: ({ actor }) => readDesk(actor),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/desk/next',
    summary: 'Take the next request to label; nobody else gets it for 15 minutes',
    access: ['label'],
    body: nextItemBody,
    reply: nextItemSchema,
    handle: ({ actor, body }) => nextItem(actor, body),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/desk/batches',
    summary: 'Make a named batch of unlabelled requests',
    access: ['label'],
    body: batchBody,
    reply: batchSchema,
    handle: ({ actor, body }) => createBatch(actor, body),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/desk/batches/{id}',
    summary: 'Delete a batch; its labels stay',
    access: ['label'],
    reply: z.object({ id: z.uuid() }),
    handle: ({ actor, params }) => deleteBatch(actor, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/desk/agreement',
    summary: 'Read how far reviewers agree on each question',
    access: ['label', 'read'],
    reply: agreementSchema,
    handle: ({ actor }) => readAgreement(actor),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/desk/disagreements',
    summary: 'List the requests whose labels disagree',
    access: ['label', 'read'],
    query: z.object(pageQuery),
    reply: pageOf(disagreementSchema),
    handle: ({ actor, query }) => listDisagreements(actor, query),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/imports',
    summary: 'Record past tool calls and their labels, as `doorward import` does',
    access: ['label', 'admin'],
    body: importBody,
    reply: importReplySchema,
    handle: ({ actor, body }) => importPast(actor, body),
  }),
  ...figuresEndpoints,
];
