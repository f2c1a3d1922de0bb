import { foreignKey, pgTable, primaryKey, text, unique, uuid } from 'drizzle-orm/pg-core';
import type { SlackChannel } from '@/lib/wire/slack';
import { memberships } from './access';
import { instant, jsonText, sealed, tenantId } from './columns';
import { tenants } from './tenants';

export const slackApps = pgTable(
  'slack_apps',
  {
    tenant_id: tenantId()
      .primaryKey()
      .references(() => tenants.id),
    /** New with each pair of tokens, which tells every replica to connect again. */
    id: uuid().notNull(),
    /** Encrypted. */
    credentials: text().notNull(),
    team_id: text().notNull(),
    team_name: text().notNull(),
    bot_user_id: text().notNull(),
    channels: jsonText<SlackChannel[]>().notNull(),
    last_error: text(),
  },
  // Slack hands each click to any one of an app's sockets, so two tenants cannot share an app.
  (t) => [unique('slack_apps_bot').on(t.team_id, t.bot_user_id), sealed()],
);

const ofApp = () => tenantId().references(() => slackApps.tenant_id, { onDelete: 'cascade' });

/** A member's Slack user, or the code that will name it. */
export const slackLinks = pgTable(
  'slack_links',
  {
    tenant_id: ofApp(),
    user_id: uuid().notNull(),
    slack_user_id: text(),
    slack_name: text(),
    code_hash: text(),
    code_expires_at: instant(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.user_id] }),
    unique('slack_links_user').on(t.tenant_id, t.slack_user_id),
    foreignKey({
      name: 'slack_links_member',
      columns: [t.tenant_id, t.user_id],
      foreignColumns: [memberships.tenant_id, memberships.user_id],
    }).onDelete('cascade'),
    sealed(),
  ],
);

/** Where a hold was posted. A row goes once its message tells how the hold ended. */
export const slackMessages = pgTable(
  'slack_messages',
  {
    tenant_id: ofApp(),
    request_id: uuid().notNull(),
    /** A Slack user or a channel, as we address it. */
    target: text().notNull(),
    /** As Slack names the message, once it is posted. */
    channel: text(),
    ts: text(),
    /** A keyed hash of what it says. */
    shown: text(),
    /** A call to Slack is under way, and no other may start. */
    busy_until: instant(),
  },
  (t) => [primaryKey({ columns: [t.tenant_id, t.request_id, t.target] }), sealed()],
);
