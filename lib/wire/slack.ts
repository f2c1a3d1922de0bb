import { z } from 'zod';

const token = (prefix: string) =>
  z
    .string()
    .trim()
    .max(500)
    .regex(new RegExp(`^${prefix}-[\\w-]+$`), `must be the token that starts with ${prefix}-`);

export const slackTokensBody = z.object({ bot_token: token('xoxb'), app_token: token('xapp') });
export type SlackTokens = z.infer<typeof slackTokensBody>;

const channelSchema = z.object({
  route: z
    .string()
    .regex(/^(\*|\w[\w.-]{0,99})$/, "must be a route's id, or *")
    .describe("A route's id in the policy, or `*` for every other hold"),
  channel: z
    .string()
    .trim()
    .regex(/^[CG][A-Z0-9]{6,20}$/, "must be a channel's ID, such as C0123456789, from its details in Slack"),
});
export type SlackChannel = z.infer<typeof channelSchema>;

export const slackChannelsBody = z.object({
  channels: z
    .array(channelSchema)
    .max(200)
    .refine((all) => new Set(all.map(({ route }) => route)).size === all.length, 'A route has two channels'),
});

export const slackSchema = z.object({
  manifest: z.string().describe("To paste into Slack's form for a new app"),
  app: z
    .object({
      workspace: z.string(),
      channels: z.array(channelSchema),
      linked: z.array(z.object({ name: z.string(), slack_name: z.string() })),
      last_error: z.string().nullable(),
    })
    .nullable(),
});
export type Slack = z.infer<typeof slackSchema>;

export const slackLinkSchema = z.object({
  workspace: z.string().nullable().describe('Null until an admin connects Slack'),
  slack_name: z.string().nullable().describe('Null until the person is linked'),
});
export type SlackLink = z.infer<typeof slackLinkSchema>;

export const slackCodeSchema = z.object({
  command: z.string().describe('To send in Slack, once'),
  expires_at: z.iso.datetime(),
});
export type SlackCode = z.infer<typeof slackCodeSchema>;
