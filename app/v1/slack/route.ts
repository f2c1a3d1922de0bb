import {
  connectSlack,
  disconnectSlack,
  readSlack,
  setSlackChannels,
} from '@/lib/gateway/notifications/slack/app';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { slackChannelsBody, slackSchema, slackTokensBody } from '@/lib/wire/slack';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/slack',
    summary: "The Slack app's manifest and, once it is connected, its settings",
    access: ['admin'],
    reply: slackSchema,
    handle: ({ actor }) => readSlack(actor),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/slack',
    summary: 'Connect a Slack app, or replace its tokens',
    access: ['admin'],
    body: slackTokensBody,
    reply: slackSchema,
    handle: ({ actor, body }) => connectSlack(actor, body),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/slack',
    summary: 'Choose which routes post to a channel',
    access: ['admin'],
    body: slackChannelsBody,
    reply: slackSchema,
    handle: ({ actor, body }) => setSlackChannels(actor, body.channels),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/slack',
    summary: 'Disconnect Slack, and unlink everyone',
    access: ['admin'],
    handle: ({ actor }) => disconnectSlack(actor),
  }),
);
