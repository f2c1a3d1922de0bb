import { saveLabel } from '@/lib/gateway/labels/label';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { labelBody, savedLabelSchema } from '@/lib/wire/labels';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/labels',
    summary: 'Label a request, or revise your label; the latest stands',
    access: ['label'],
    body: labelBody,
    reply: savedLabelSchema,
    handle: ({ actor, params, body }) => saveLabel(actor, params.id, body),
  }),
);
