import { randomUUID } from 'node:crypto';
import { and, eq, isNotNull, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput, conflict, Problem } from '@/lib/core/errors';
import { users } from '@/lib/db/schema/access';
import { storable } from '@/lib/db/schema/columns';
import { slackApps, slackLinks } from '@/lib/db/schema/slack';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { type Credentials, faultOf, slackClient } from '@/lib/notify/slack/client';
import { MANIFEST } from '@/lib/notify/slack/manifest';
import { decrypt, encrypt } from '@/lib/runtime/secrets';
import { setting } from '@/lib/runtime/settings';
import type { PushTest } from '@/lib/wire/notifications';
import type { Slack, SlackChannel, SlackTokens } from '@/lib/wire/slack';

export type SlackApp = typeof slackApps.$inferSelect;

export const slackAppOf = async (tx: Tx): Promise<SlackApp | undefined> =>
  (await tx.select().from(slackApps))[0];

export const credentialsOf = ({ credentials, id }: SlackApp) =>
  JSON.parse(decrypt(credentials, id)) as Credentials;

export const notConnected = () => conflict('slack_not_connected', 'An admin has to connect Slack first.');

export async function noteFault({ tenant_id, id }: SlackApp, last_error: string | null): Promise<void> {
  await write(tenant_id, async ({ tx }) => {
    await tx.update(slackApps).set({ last_error }).where(eq(slackApps.id, id));
  });
}

export function readSlack(actor: Actor): Promise<Slack> {
  requireScope(actor, 'admin');
  return withTenant(actor.tenantId, async (tx) => {
    const app = await slackAppOf(tx);
    if (!app) return { manifest: MANIFEST, app: null };
    const linked = await tx
      .select({ name: users.name, slack_name: sql<string>`${slackLinks.slack_name}` })
      .from(slackLinks)
      .innerJoin(users, eq(users.id, slackLinks.user_id))
      .where(isNotNull(slackLinks.slack_user_id))
      .orderBy(users.name);
    const { team_name: workspace, channels, last_error } = app;
    return { manifest: MANIFEST, app: { workspace, channels, linked, last_error } };
  });
}

async function identify(credentials: Credentials) {
  const blame = (field: string) => (error: unknown) => {
    const { code, sentence } = faultOf(error);
    throw code ? badInput(`${field}: ${sentence}`) : new Problem(502, 'slack_away', sentence);
  };
  const bot = await slackClient(credentials);
  const { team_id, team, user_id } = await bot.auth.test().catch(blame('bot_token'));
  if (!team_id || !user_id) throw badInput('bot_token: it belongs to no workspace');
  await (await slackClient(credentials, credentials.app_token)).apps.connections
    .open()
    .catch(blame('app_token'));
  return { team_id, team_name: storable(team ?? team_id), bot_user_id: user_id };
}

/** New tokens of the same app keep its links, channels and messages. */
export async function connectSlack(actor: Actor, tokens: SlackTokens): Promise<Slack> {
  requireScope(actor, 'admin');
  const credentials = { ...tokens, api_url: setting('DOORWARD_SLACK_API_URL') ?? 'https://slack.com/api/' };
  const identity = await identify(credentials);
  const id = randomUUID();
  const set = { ...identity, id, credentials: encrypt(JSON.stringify(credentials), id), last_error: null };
  await write(actor.tenantId, async (w) => {
    const isSameApp = and(eq(slackApps.team_id, set.team_id), eq(slackApps.bot_user_id, set.bot_user_id));
    const fresh = { ...set, tenant_id: w.tenantId, channels: [] };
    const stored = (await slackAppOf(w.tx))
      ? await w.tx.update(slackApps).set(set).where(isSameApp).returning()
      : await w.tx.insert(slackApps).values(fresh).onConflictDoNothing().returning();
    if (stored.length === 0)
      return conflict(
        'slack_app_taken',
        'A tenant has one Slack app, and an app one tenant. Disconnect the other first.',
      );
    return w.append({ event: 'slack.connected', actorId: actor.id, payload: { team_id: set.team_id } });
  });
  return readSlack(actor);
}

export async function setSlackChannels(actor: Actor, channels: SlackChannel[]): Promise<Slack> {
  requireScope(actor, 'admin');
  await write(actor.tenantId, async (w) => {
    if (!(await slackAppOf(w.tx))) return notConnected();
    await w.tx.update(slackApps).set({ channels, last_error: null });
    return w.append({ event: 'slack.changed', actorId: actor.id, payload: { channels } });
  });
  return readSlack(actor);
}

export async function disconnectSlack(actor: Actor): Promise<void> {
  requireScope(actor, 'admin');
  await write(actor.tenantId, async (w) => {
    for (const payload of await w.tx.delete(slackApps).returning({ team_id: slackApps.team_id }))
      w.append({ event: 'slack.disconnected', actorId: actor.id, payload });
  });
}

/** Posts to each channel, and to the caller if they are linked. */
export async function testSlack(actor: Actor): Promise<PushTest> {
  requireScope(actor, 'admin');
  const app = await withTenant(actor.tenantId, slackAppOf);
  if (!app) throw notConnected();
  const links = await withTenant(actor.tenantId, (tx) => tx.select().from(slackLinks));
  const own = links.flatMap((link) => (link.user_id === actor.personId && link.slack_user_id) || []);
  const targets = [...new Set([...own, ...app.channels.map(({ channel }) => channel)])];
  const { chat } = await slackClient(credentialsOf(app));
  const errors: string[] = [];
  await Promise.all(
    targets.map((channel) =>
      chat
        .postMessage({ channel, text: 'Doorward can post here.' })
        .catch((error) => errors.push(`${channel}: ${faultOf(error).sentence}`)),
    ),
  );
  return { sent: targets.length - errors.length, errors };
}
