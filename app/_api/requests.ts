import { z } from 'zod';
import { decide, denyMany } from '@/lib/gateway/requests/decide';
import { forgetRequest } from '@/lib/gateway/requests/erase';
import { requestEvents } from '@/lib/gateway/requests/events';
import { extendHold } from '@/lib/gateway/requests/extend';
import { liftDenial } from '@/lib/gateway/requests/lift';
import { reportLosses } from '@/lib/gateway/requests/losses';
import { reportOutcome } from '@/lib/gateway/requests/outcome';
import { countHeld, listRequests } from '@/lib/gateway/requests/read';
import { redeem } from '@/lib/gateway/requests/redeem';
import { submit } from '@/lib/gateway/requests/submit';
import { uploadOffline } from '@/lib/gateway/requests/upload-offline';
import { getRequest, MAX_WAIT_SECONDS } from '@/lib/gateway/requests/wait';
import { withdraw } from '@/lib/gateway/requests/withdraw';
import { endpoint } from '@/lib/http/endpoint';
import { eventStream } from '@/lib/http/event-stream';
import { idempotencyKeyOf } from '@/lib/http/input';
import { pageOf } from '@/lib/wire/page';
import { proposalSchema } from '@/lib/wire/proposal';
import {
  decisionBody,
  extendBody,
  ledgerEventSchema,
  lossesBody,
  offlineRecordSchema,
  outcomeBody,
  redeemBody,
  requestListQuery,
  requestSchema,
} from '@/lib/wire/request';

export const requestEndpoints = [
  endpoint({
    method: 'POST',
    path: '/v1/requests',
    direct: true,
    summary: 'Propose an action. A repeat with the same Idempotency-Key header returns the same request',
    access: ['request'],
    body: proposalSchema,
    reply: requestSchema,
    handle: ({ actor, body, request }) => submit(actor, body, idempotencyKeyOf(request)),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/requests',
    summary: 'List requests, newest first',
    access: ['read', 'request'],
    query: requestListQuery,
    reply: pageOf(requestSchema),
    handle: ({ actor, query }) => listRequests(actor, query),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}',
    direct: true,
    summary: 'Read a request, or wait until it is no longer held',
    access: ['read', 'request'],
    query: z.object({
      wait: z.coerce.number().min(0).default(0).describe(`Seconds; at most ${MAX_WAIT_SECONDS} count`),
    }),
    reply: requestSchema,
    handle: ({ actor, params, query, request }) => getRequest(actor, params.id, query.wait, request.signal),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/decision',
    direct: true,
    summary: 'Approve, edit and approve, or deny a held request',
    access: ['approve'],
    body: decisionBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => decide(actor, params.id, body),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/redeem',
    direct: true,
    summary: 'Spend an approval, once. A repeat with the same Idempotency-Key header succeeds again',
    access: ['request'],
    body: redeemBody,
    reply: requestSchema,
    handle: ({ actor, params, body, request }) =>
      redeem(actor, params.id, body.proposal, idempotencyKeyOf(request)),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/outcome',
    direct: true,
    summary: 'Report how an action went',
    access: ['request'],
    body: outcomeBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => reportOutcome(actor, params.id, body),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/withdraw',
    summary: 'Withdraw a held or approved request',
    access: ['request'],
    reply: requestSchema,
    handle: ({ actor, params }) => withdraw(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/losses',
    summary: "Add what a held action would destroy, as the agent's machine sees it",
    access: ['request'],
    body: lossesBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => reportLosses(actor, params.id, body.losses),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/extend',
    summary: 'Make a hold last longer',
    access: ['approve'],
    body: extendBody,
    reply: requestSchema,
    handle: ({ actor, params, body }) => extendHold(actor, params.id, body.seconds),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/lift',
    summary: 'Lift a denial, so that the agent can ask again',
    access: ['approve'],
    reply: requestSchema,
    handle: ({ actor, params }) => liftDenial(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/erase',
    summary: "Erase a request's text for good. The ledger still verifies",
    access: ['admin'],
    reply: requestSchema,
    handle: ({ actor, params }) => forgetRequest(actor, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/events',
    summary: "List a request's ledger entries, oldest first",
    access: ['read', 'request'],
    reply: pageOf(ledgerEventSchema),
    handle: async ({ actor, params }) => ({
      items: await requestEvents(actor, params.id),
      next_cursor: null,
    }),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/deny',
    summary: 'Deny many held requests',
    access: ['approve'],
    body: z.object({ ids: z.array(z.uuid()).min(1).max(500), reason: decisionBody.shape.reason }),
    reply: z.object({
      denied: z.array(z.string()),
      skipped: z.array(z.object({ id: z.string(), code: z.string(), detail: z.string() })),
    }),
    handle: ({ actor, body }) => denyMany(actor, body.ids, body.reason),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/offline',
    summary: 'Upload what a hook judged while the server was away',
    access: ['request'],
    body: z.object({ records: z.array(offlineRecordSchema).max(500) }),
    reply: z.object({ added: z.int() }),
    handle: ({ actor, body }) => uploadOffline(actor, body.records),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/queue',
    summary: 'Count the held requests',
    access: ['read', 'request'],
    reply: z.object({ count: z.int() }),
    handle: async ({ actor }) => ({ count: await countHeld(actor) }),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/events',
    summary: 'Follow changes as server-sent events. The stream ends each minute; reconnect',
    access: ['read'],
    reply: 'text/event-stream',
    handle: ({ actor, request }) => eventStream(actor.tenantId, request.signal),
  }),
];
