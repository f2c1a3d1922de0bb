import { z } from 'zod';
import { listOwnLabels } from '@/lib/gateway/labels/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { pastLabelSchema } from '@/lib/wire/labels';
import { pageOf, pageQuery } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/labels',
    summary: 'List your own labels, newest first',
    access: ['label'],
    query: z.object({ ...pageQuery, request_id: z.uuid().optional() }),
    reply: pageOf(pastLabelSchema),
    handle: ({ actor, query }) => listOwnLabels(actor, query),
  }),
);
