import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { approvalRequestBody, resultReply, waitQuery } from '@/lib/wire/geometra';
import { geometraRoute, smallBodies } from '../../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'POST',
    path: '/actions/approve',
    summary: 'Approve or deny a waiting action',
    access: ['approve'],
    query: waitQuery,
    body: approvalRequestBody,
    reply: resultReply,
    dialect: smallBodies,
    handle: ({ actor, query: { app, wait }, body, request: { signal } }) =>
      geometra.approve(actor, app, body, { wait, signal }),
  }),
);
