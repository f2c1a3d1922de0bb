import { z } from 'zod';
import { deleteBatch } from '@/lib/gateway/labels/batches';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'DELETE',
    path: '/v1/desk/batches/{id}',
    summary: 'Delete a batch; its labels stay',
    access: ['label'],
    reply: z.object({ id: z.uuid() }),
    handle: ({ actor, params }) => deleteBatch(actor, params.id),
  }),
);
