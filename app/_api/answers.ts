import { z } from 'zod';
import { notFound } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { identitySummary, listWarnings } from '@/lib/gateway/answers/identity';
import { agentRecord, resetLessons } from '@/lib/gateway/answers/record';
import { signerOf } from '@/lib/gateway/answers/standing';
import { findRequest } from '@/lib/gateway/requests/read';
import { getRequest } from '@/lib/gateway/requests/wait';
import { type Dialect, type Endpoint, endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import { json } from '@/lib/http/replies';
import { maskJson } from '@/lib/masking';
import { drafterSettings } from '@/lib/models/drafter';
import { artifactOf } from '@/lib/protocols/ls/artifacts';
import { chat, chatFromConsole, resultFor } from '@/lib/protocols/ls/chat';
import { verifyEvidence } from '@/lib/protocols/ls/evidence';
import { listSetting } from '@/lib/runtime/settings';
import {
  ARTIFACTS,
  agentRecordSchema,
  chatBody,
  chatResultSchema,
  drafterSchema,
  flaggedRequestSchema,
  identityListQuery,
  identityQuery,
  identitySummarySchema,
  verificationSchema,
} from '@/lib/wire/answers';
import { jsonObject } from '@/lib/wire/kinds/common';
import { pageOf } from '@/lib/wire/page';
import { memoryEndpoints } from './answers-memory';

const ls: Dialect = {
  keyHeader: 'x-ls-token',
  keyless: true,
  renderProblem: ({ status, code, message, extra }) =>
    json(maskJson({ detail: message, code, ...extra }), status === 400 ? 422 : status),
  decorate({ headers }, request) {
    const origin = request.headers.get('origin');
    headers.append('vary', 'origin');
    if (
      !origin ||
      !listSetting('DOORWARD_CORS_ORIGINS').some((listed) => listed.replace(/\/$/, '') === origin)
    )
      return;
    headers.set('access-control-allow-origin', origin);
    headers.set(
      'access-control-allow-headers',
      'authorization, content-type, idempotency-key, x-api-key, x-ls-token',
    );
  },
};

const chatEndpoints = ['/v1/chat', '/v1/agent-gateway', '/v1/gpt-action'].flatMap((path, index) => [
  endpoint({
    method: 'POST',
    path,
    summary: index === 0 ? "Judge an agent's answer, or draft one and judge that" : 'The same as /v1/chat',
    access: ['request'],
    dialect: ls,
    body: chatBody,
    reply: chatResultSchema,
    handle: ({ actor, body, request }) => chat(actor, body, idempotencyKeyOf(request)),
  }),
  endpoint({
    method: 'OPTIONS',
    path,
    summary: "A browser's preflight, for the origins in DOORWARD_CORS_ORIGINS",
    access: 'public',
    dialect: ls,
    handle: () => new Response(null, { status: 204 }),
  }),
]);

export const answersEndpoints: Endpoint[] = [
  ...chatEndpoints,
  endpoint({
    method: 'GET',
    path: '/v1/chat/{id}',
    summary: "Read an answer's result as it stands, or wait until it is no longer held",
    access: ['read', 'request'],
    query: z.object({ wait: z.coerce.number().min(0).default(0).describe('Seconds') }),
    reply: chatResultSchema,
    handle: async ({ actor, params, query, request }) =>
      resultFor(actor, await getRequest(actor, params.id, query.wait, request.signal)),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/chat/{id}/artifacts/{name}',
    summary: `Read one view of an answer's trace: ${ARTIFACTS.join(', ')}`,
    access: ['read', 'request'],
    reply: jsonObject,
    async handle({ actor, params }) {
      const name = ARTIFACTS.find((known) => known === params.name);
      if (!name) throw notFound('artifact');
      return artifactOf((await findRequest(actor, params.id)).request, name);
    },
  }),
  endpoint({
    method: 'POST',
    path: '/v1/evidence/verify',
    summary: 'Check an evidence artifact, sent bare or under `evidence_artifact`',
    access: 'anyone',
    body: jsonObject,
    reply: verificationSchema,
    async handle({ actor, body }) {
      const artifact = [body.evidence_artifact, body.artifact].find(isRecord) ?? body;
      return verifyEvidence(artifact as Record<string, unknown>, await signerOf(actor.tenantId));
    },
  }),
  endpoint({
    method: 'POST',
    path: '/v1/console/chat',
    summary: 'Send a prompt or an answer through the gateway as a person',
    access: ['approve'],
    body: chatBody,
    reply: chatResultSchema,
    handle: ({ actor, body }) => chatFromConsole(actor, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/drafter',
    summary: 'Say which model drafts answers, if any',
    access: ['read', 'request'],
    reply: drafterSchema,
    handle: drafterSettings,
  }),
  endpoint({
    method: 'GET',
    path: '/v1/agents/{id}/answers',
    summary: "Read an agent's record of answers, and what was learned from decisions on them",
    access: ['read'],
    reply: agentRecordSchema,
    handle: ({ actor, params }) => agentRecord(actor, params.id),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/agents/{id}/answers/lessons',
    summary: "Reset what was learned about an agent's answers",
    access: ['approve'],
    reply: z.object({ reset: z.int() }),
    handle: ({ actor, params }) => resetLessons(actor, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/identity/summary',
    summary: 'Count identity warnings by day, agent and flag',
    access: ['read'],
    query: identityQuery,
    reply: identitySummarySchema,
    handle: ({ actor, query }) => identitySummary(actor, query),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/identity/warnings',
    summary: 'List requests with identity warnings, newest first',
    access: ['read'],
    query: identityListQuery,
    reply: pageOf(flaggedRequestSchema),
    handle: ({ actor, query }) => listWarnings(actor, query),
  }),
  ...memoryEndpoints,
];
