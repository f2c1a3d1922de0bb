import { z } from 'zod';
import { corsHeaders, KEY_HEADER, MAX_BODY_BYTES } from '@/lib/frames/http';
import { claimAction } from '@/lib/gateway/apps/claim';
import { publishFrame } from '@/lib/gateway/apps/publish';
import { listActivity, listApps, listSessions, readExecution } from '@/lib/gateway/apps/read';
import { type Dialect, type Endpoint, endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import { json } from '@/lib/http/replies';
import { maskText } from '@/lib/masking';
import * as geometra from '@/lib/protocols/geometra';
import { listSetting } from '@/lib/runtime/settings';
import { appActivitySchema, appSchema, appSessionSchema, executionSchema } from '@/lib/wire/apps';
import { frameBody } from '@/lib/wire/frames';
import {
  actionRequestBody,
  actionsReply,
  appQuery,
  approvalRequestBody,
  claimSchema,
  frameReply,
  inspectReply,
  replayQuery,
  replaySchema,
  reportBody,
  resultReply,
  traceSchema,
  waitQuery,
} from '@/lib/wire/geometra';
import { pageOf } from '@/lib/wire/page';

const GEOMETRA_STATUSES: Record<string, number> = {
  unknown_key: 403,
  revoked_key: 403,
  wrong_method: 404,
  too_large: 400,
};

const dialect: Dialect = {
  keyHeader: KEY_HEADER,
  renderProblem: ({ code, status, message }) =>
    json({ error: maskText(message) }, GEOMETRA_STATUSES[code] ?? status),
  decorate({ headers }, request) {
    const origin = request.headers.get('origin') ?? '';
    headers.append('vary', 'origin');
    if (!listSetting('DOORWARD_CORS_ORIGINS').some((listed) => listed.replace(/\/$/, '') === origin)) return;
    for (const [name, value] of Object.entries(corsHeaders(origin))) headers.set(name, value);
  },
};
/** What agents and approvers send is small. An app's frames and reports have the server's usual limit. */
const smallBodies: Dialect = { ...dialect, maxBodyBytes: MAX_BODY_BYTES };

const views = [
  ['/frame', "The app's current frame", frameReply, geometra.frame],
  ['/actions', 'The current actions, and those awaiting approval', actionsReply, geometra.actions],
  ['/inspect', "As /actions, with every element's geometry", inspectReply, geometra.inspect],
  ['/trace', "The session's latest 100 events", z.object({ trace: traceSchema }), geometra.trace],
] as const;

const routes: Endpoint[] = [
  ...views.map(([path, summary, reply, view]) =>
    endpoint({
      method: 'GET',
      path,
      summary,
      access: ['read'],
      query: appQuery,
      reply,
      handle: ({ actor, query }) => view(actor, query.app),
    }),
  ),
  endpoint({
    method: 'GET',
    path: '/replay',
    summary: "A session's frames and actions, 100 actions at a time",
    access: ['read'],
    query: replayQuery,
    reply: z.object({ replay: replaySchema }),
    handle: ({ actor, query }) => geometra.replay(actor, query.app, query),
  }),
  endpoint({
    method: 'POST',
    path: '/actions/request',
    summary: 'Request an action. A repeat with the same Idempotency-Key header returns the same request',
    access: ['request'],
    query: waitQuery,
    body: actionRequestBody,
    reply: resultReply,
    dialect: smallBodies,
    handle: ({ actor, query: { app, wait }, body, request }) =>
      geometra.request(actor, app, body, {
        wait,
        signal: request.signal,
        idempotencyKey: idempotencyKeyOf(request),
      }),
  }),
  endpoint({
    method: 'POST',
    path: '/actions/approve',
    summary: 'Approve or deny a waiting action',
    access: ['approve'],
    query: waitQuery,
    body: approvalRequestBody,
    reply: resultReply,
    dialect: smallBodies,
    handle: ({ actor, query: { app, wait }, body, request: { signal } }) =>
      geometra.approve(actor, app, body, { wait, signal }),
  }),
  endpoint({
    method: 'GET',
    path: '/actions/result',
    summary: "An action's result, as soon as it is neither awaiting approval nor executing",
    access: ['read', 'request'],
    query: z.object({ id: z.string(), wait: waitQuery.shape.wait }),
    reply: resultReply,
    handle: ({ actor, query: { id, wait }, request: { signal } }) =>
      geometra.result(actor, id, { wait, signal }),
  }),
  endpoint({
    method: 'POST',
    path: '/frame',
    summary: "Publish an app's frame",
    access: ['publish'],
    query: appQuery,
    body: frameBody,
    reply: frameReply,
    handle: async ({ actor, query, body }) => ({ frame: await publishFrame(actor, query.app, body) }),
  }),
  endpoint({
    method: 'POST',
    path: '/actions/claim',
    summary: "Claim the app's next allowed action. Each is handed out once",
    access: ['publish'],
    query: waitQuery,
    reply: z.object({ action: claimSchema.nullable() }),
    handle: async ({ actor, query, request }) => ({
      action: await claimAction(actor, query.app, query.wait, request.signal),
    }),
  }),
  endpoint({
    method: 'POST',
    path: '/actions/report',
    summary: 'Report how a claimed action went',
    access: ['publish'],
    body: reportBody,
    reply: resultReply,
    handle: ({ actor, body }) => geometra.report(actor, body),
  }),
];

/** Geometra's replies all name the key's tenant. */
const inDialect = (route: Endpoint): Endpoint => ({
  dialect,
  ...route,
  reply: route.reply instanceof z.ZodObject ? route.reply.extend({ tenant: z.string() }) : route.reply,
  handle: async (call) => ({ tenant: call.actor?.tenantId, ...((await route.handle(call)) as object) }),
});

const preflights = [...new Set(routes.map(({ path }) => path))].map((path) =>
  endpoint({
    method: 'OPTIONS',
    path,
    summary: 'CORS, for the origins in DOORWARD_CORS_ORIGINS',
    access: 'public',
    dialect,
    handle: () => new Response(null, { status: 204 }),
  }),
);

const whole = async <T>(items: Promise<T[]>) => ({ items: await items, next_cursor: null });

export const appsEndpoints: Endpoint[] = [
  ...routes.map(inDialect),
  ...preflights,
  endpoint({
    method: 'GET',
    path: '/v1/apps',
    summary: 'The apps that have published a frame',
    access: ['read', 'request'],
    reply: pageOf(appSchema),
    handle: ({ actor }) => whole(listApps(actor)),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/apps/{app}/sessions',
    summary: "An app's sessions, newest first",
    access: ['read'],
    reply: pageOf(appSessionSchema),
    handle: ({ actor, params }) => whole(listSessions(actor, params.app)),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/apps/{app}/actions',
    summary: "How an app's latest 20 requests stand",
    access: ['read', 'request'],
    reply: pageOf(appActivitySchema),
    handle: ({ actor, params }) => whole(listActivity(actor, params.app)),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/execution',
    summary: "An app action's frames before and after, its output and its conditions' results",
    access: ['read'],
    reply: executionSchema,
    handle: ({ actor, params }) => readExecution(actor, params.id),
  }),
];
