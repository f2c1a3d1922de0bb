import { tryProposal } from '@/lib/gateway/policy/trial';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { trialBody, trialSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/policy/try',
    summary: 'Judge a proposal under the live policy or a draft, and record nothing',
    access: ['read'],
    body: trialBody,
    reply: trialSchema,
    handle: ({ actor, body }) => tryProposal(actor, body),
  }),
);
