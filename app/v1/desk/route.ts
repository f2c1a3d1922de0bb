import { readDesk } from '@/lib/gateway/labels/batches';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { deskSchema } from '@/lib/wire/labels';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/desk',
    summary: "Read the labelling desk's batches and progress",
    access: ['label', 'read'],
    reply: deskSchema,
    handle: ({ actor }) => readDesk(actor),
  }),
);
