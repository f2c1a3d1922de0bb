import { z } from 'zod';
import { undoLabel } from '@/lib/gateway/labels/label';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'DELETE',
    path: '/v1/labels/{id}',
    summary: 'Undo a label of yours, with its copies',
    access: ['label'],
    reply: z.object({ undone: z.int() }),
    handle: ({ actor, params }) => undoLabel(actor, params.id),
  }),
);
