import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { reportBody, resultReply } from '@/lib/wire/geometra';
import { geometraRoute } from '../../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'POST',
    path: '/actions/report',
    summary: 'Report how a claimed action went',
    access: ['publish'],
    body: reportBody,
    reply: resultReply,
    handle: ({ actor, body }) => geometra.report(actor, body),
  }),
);
