import { z } from 'zod';
import { checkPolicyText } from '@/lib/gateway/policy/check';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { policyCheckSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/policy/check',
    summary: 'Read a policy written in YAML, and list its errors and warnings by line',
    access: ['read'],
    body: z.object({ text: z.string() }),
    reply: policyCheckSchema,
    handle: ({ actor, body }) => checkPolicyText(actor, body.text),
  }),
);
