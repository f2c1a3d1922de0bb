import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';
import { MODES } from '@/lib/core/vocabulary';
import { publishPolicy } from '@/lib/gateway/policy/publish';
import { currentPolicy, effectivePolicy } from '@/lib/gateway/policy/stored-policy';
import { endpoint } from '@/lib/http/endpoint';
import { jsonObject } from '@/lib/wire/kinds/common';

const versioned = z.object({ version: z.int(), document: jsonObject });
const source = z.string().describe('The YAML that the document was written as, kept for its comments');

export const policyDocumentEndpoints = [
  endpoint({
    method: 'GET',
    path: '/v1/policy',
    summary: 'Read the policy in force',
    access: ['read'],
    reply: versioned.extend({ source: source.nullable() }),
    handle: ({ actor }) => currentPolicy(actor),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/policy',
    summary: 'Publish a policy. `version` is the one that it replaces; a stale one is a 409',
    access: ['admin'],
    body: versioned.extend({ source: source.nullish(), note: z.string().max(1000).optional() }),
    reply: versioned.extend({ receipt: receiptSchema }),
    handle: ({ actor, body }) => publishPolicy(actor, { ...body, source: body.source ?? undefined }),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/policy/effective',
    summary: 'Read the policy and the mode that this key is judged by',
    access: ['read', 'request'],
    reply: versioned.extend({
      mode: z.enum(MODES),
      agent: z.object({ id: z.string(), name: z.string(), paused: z.boolean() }).nullable(),
    }),
    handle: ({ actor }) => effectivePolicy(actor),
  }),
];
