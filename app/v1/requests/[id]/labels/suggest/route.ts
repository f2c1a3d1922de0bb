import { suggestLabel } from '@/lib/gateway/labels/desk';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { suggestionSchema } from '@/lib/wire/labels';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/labels/suggest',
    summary: 'Ask the teacher model for the seven answers; nothing is stored',
    access: ['label'],
    reply: suggestionSchema,
    handle: ({ actor, params, request }) => suggestLabel(actor, params.id, request.signal),
  }),
);
