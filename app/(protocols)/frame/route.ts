import { publishFrame } from '@/lib/gateway/apps/publish';
import { endpoint } from '@/lib/http/endpoint';
import * as geometra from '@/lib/protocols/geometra';
import { frameBody } from '@/lib/wire/frames';
import { appQuery, frameReply } from '@/lib/wire/geometra';
import { geometraRoute } from '../geometra-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = geometraRoute(
  endpoint({
    method: 'GET',
    path: '/frame',
    summary: "The app's current frame",
    access: ['read'],
    query: appQuery,
    reply: frameReply,
    handle: ({ actor, query }) => geometra.frame(actor, query.app),
  }),
  endpoint({
    method: 'POST',
    path: '/frame',
    summary: "Publish an app's frame",
    access: ['publish'],
    query: appQuery,
    body: frameBody,
    reply: frameReply,
    handle: async ({ actor, query, body }) => ({ frame: await publishFrame(actor, query.app, body) }),
  }),
);
