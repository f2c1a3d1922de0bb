import { readAgreement } from '@/lib/gateway/labels/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { agreementSchema } from '@/lib/wire/labels';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/desk/agreement',
    summary: 'Read how far reviewers agree on each question',
    access: ['label', 'read'],
    reply: agreementSchema,
    handle: ({ actor }) => readAgreement(actor),
  }),
);
