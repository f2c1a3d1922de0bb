import { z } from 'zod';
import type { Actor } from '@/lib/auth/actor';
import { isProblem } from '@/lib/core/errors';
import { readPolicyText } from '@/lib/engine/policy-files/tenant';
import { backtest } from '@/lib/gateway/policy/backtest';
import { listDrafts } from '@/lib/gateway/policy/drafts';
import { listRules } from '@/lib/gateway/policy/rules';
import { tryProposal } from '@/lib/gateway/policy/trial';
import { listVersions, readVersion } from '@/lib/gateway/policy/versions';
import { markWrongCall, readWrongCall } from '@/lib/gateway/policy/wrong-call';
import { type Endpoint, endpoint } from '@/lib/http/endpoint';
import { JSON_LINES } from '@/lib/policy/progress';
import { log } from '@/lib/runtime/log';
import { pageOf, pageQuery } from '@/lib/wire/page';
import {
  type BacktestBody,
  type BacktestEvent,
  backtestBody,
  backtestSchema,
  policyCheckSchema,
  policyVersionDetailSchema,
  policyVersionSchema,
  ruleDraftSchema,
  ruleViewSchema,
  trialBody,
  trialSchema,
  wrongCallSchema,
} from '@/lib/wire/policy';

const PROGRESS_EVERY_MS = 200;

function backtestStream(actor: Actor, body: BacktestBody, request: Request): Response {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  const left = new AbortController();
  const send = (event: BacktestEvent) =>
    writer.write(Buffer.from(`${JSON.stringify(event)}\n`)).catch(() => left.abort());
  let due = 0;
  void backtest(actor, body, {
    signal: AbortSignal.any([request.signal, left.signal]),
    onProgress(progress) {
      if (Date.now() < due) return;
      due = Date.now() + PROGRESS_EVERY_MS;
      void send({ progress });
    },
  })
    .then(
      (result) => send({ result }),
      (error) => {
        if (isProblem(error)) return send({ error: error.message });
        log.error('A back-test failed', { error });
        return send({ error: 'The back-test failed. Try again.' });
      },
    )
    .then(() => writer.close())
    .catch(() => undefined);
  return new Response(readable, {
    headers: {
      'content-type': JSON_LINES,
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
    },
  });
}

export const policyEndpoints: Endpoint[] = [
  endpoint({
    method: 'POST',
    path: '/v1/policy/backtest',
    summary: `Judge stored requests again under a draft policy. With \`Accept: ${JSON_LINES}\` it streams progress`,
    access: ['admin'],
    body: backtestBody,
    reply: backtestSchema,
    handle: ({ actor, body, request }) =>
      request.headers.get('accept')?.includes(JSON_LINES)
        ? backtestStream(actor, body, request)
        : backtest(actor, body, { signal: request.signal }),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/policy/check',
    summary: 'Read a policy written in YAML, and list its errors by line',
    access: ['read'],
    body: z.object({ text: z.string() }),
    reply: policyCheckSchema,
    handle: ({ body }) => {
      const { document, errors = [] } = readPolicyText(body.text);
      return { document, errors };
    },
  }),
  endpoint({
    method: 'POST',
    path: '/v1/policy/try',
    summary: 'Judge a proposal under the live policy or a draft, and record nothing',
    access: ['read'],
    body: trialBody,
    reply: trialSchema,
    handle: ({ actor, body }) => tryProposal(actor, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/policy/rules',
    summary: 'List the rules in force, with their examples and recent hits',
    access: ['read'],
    reply: pageOf(ruleViewSchema),
    handle: async ({ actor }) => ({ items: await listRules(actor), next_cursor: null }),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/policy/drafts',
    summary: 'List drafted rule changes, each with its back-test',
    access: ['read'],
    reply: pageOf(ruleDraftSchema),
    handle: async ({ actor }) => ({ items: await listDrafts(actor), next_cursor: null }),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/policy/versions',
    summary: 'List the versions of the policy, newest first',
    access: ['read'],
    query: z.object(pageQuery),
    reply: pageOf(policyVersionSchema),
    handle: ({ actor, query }) => listVersions(actor, query),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/policy/versions/{version}',
    summary: 'Read one version of the policy, or `live`',
    access: ['read'],
    reply: policyVersionDetailSchema,
    handle: ({ actor, params }) => readVersion(actor, params.version),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/wrong-call',
    summary: 'Read the rule change drafted for a stop that was marked as a wrong call',
    access: ['read'],
    reply: wrongCallSchema,
    handle: ({ actor, params }) => readWrongCall(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/wrong-call',
    summary: 'Mark a stop as a wrong call, and get a drafted rule change',
    access: ['approve'],
    reply: wrongCallSchema,
    handle: ({ actor, params }) => markWrongCall(actor, params.id, true),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/requests/{id}/wrong-call',
    summary: 'Take back the mark of a wrong call',
    access: ['approve'],
    reply: wrongCallSchema,
    handle: ({ actor, params }) => markWrongCall(actor, params.id, false),
  }),
];
