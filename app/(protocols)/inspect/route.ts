import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { appQuery, inspectReply } from '@/lib/wire/geometra';
import { geometraRoute } from '../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'GET',
    path: '/inspect',
    summary: "As /actions, with every element's geometry",
    access: ['read'],
    query: appQuery,
    reply: inspectReply,
    handle: ({ actor, query }) => geometra.inspect(actor, query.app),
  }),
);
