import { z } from 'zod';
import { uploadOffline } from '@/lib/gateway/requests/upload-offline';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { offlineRecordSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/offline',
    summary: 'Upload what a hook judged while the server was away',
    access: ['request'],
    body: z.object({ records: z.array(offlineRecordSchema).max(500) }),
    reply: z.object({ added: z.int() }),
    handle: ({ actor, body }) => uploadOffline(actor, body.records),
  }),
);
