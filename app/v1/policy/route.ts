import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';
import { publishPolicy } from '@/lib/gateway/policy/publish';
import { currentPolicy } from '@/lib/gateway/policy/stored-policy';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { versioned } from './versioned';

const source = z.string().describe('The YAML that the document was written as, kept for its comments');

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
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
    reply: versioned.extend({ receipt: receiptSchema, warnings: z.array(z.string()) }),
    handle: ({ actor, body }) => publishPolicy(actor, { ...body, source: body.source ?? undefined }),
  }),
);
