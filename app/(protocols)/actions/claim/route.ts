import { z } from 'zod';
import { claimAction } from '@/lib/gateway/apps/claim';
import { endpoint } from '@/lib/http/endpoint';
import { claimSchema, waitQuery } from '@/lib/wire/geometra';
import { geometraRoute } from '../../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'POST',
    path: '/actions/claim',
    summary: "Claim the app's next allowed action. Each is handed out once",
    access: ['publish'],
    query: waitQuery,
    reply: z.object({ action: claimSchema.nullable() }),
    handle: async ({ actor, query, request }) => ({
      action: await claimAction(actor, query.app, query.wait, request.signal),
    }),
  }),
);
