import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { actionsReply, appQuery } from '@/lib/wire/geometra';
import { geometraRoute } from '../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'GET',
    path: '/actions',
    summary: 'The current actions, and those awaiting approval',
    access: ['read'],
    query: appQuery,
    reply: actionsReply,
    handle: ({ actor, query }) => geometra.actions(actor, query.app),
  }),
);
