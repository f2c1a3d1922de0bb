import { readSlackLink, startSlackLink, unlinkSlack } from '@/lib/gateway/notifications/slack/link';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { slackCodeSchema, slackLinkSchema } from '@/lib/wire/slack';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/me/slack',
    summary: 'Which Slack user decides as you',
    access: 'anyone',
    reply: slackLinkSchema,
    handle: ({ actor }) => readSlackLink(actor),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/me/slack',
    summary: 'Get the command that links whoever sends it in Slack to you',
    access: 'anyone',
    reply: slackCodeSchema,
    handle: ({ actor }) => startSlackLink(actor),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/me/slack',
    summary: 'Unlink your Slack user',
    access: 'anyone',
    handle: ({ actor }) => unlinkSlack(actor),
  }),
);
