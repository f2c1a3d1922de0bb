// The code goes from the console to Slack. The other way round, a link sent to an admin would hand over their vote.
import { and, eq, gt, ne } from 'drizzle-orm';
import { type Actor, requirePerson } from '@/lib/auth/actor';
import { secondsAfter } from '@/lib/core/time';
import { storable } from '@/lib/db/schema/columns';
import { slackLinks } from '@/lib/db/schema/slack';
import { withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import type { Command } from '@/lib/notify/slack/client';
import { COMMAND } from '@/lib/notify/slack/manifest';
import { forSlack } from '@/lib/notify/webhook';
import { keyedHash, randomToken } from '@/lib/runtime/secrets';
import { publicUrl } from '@/lib/runtime/settings';
import type { SlackCode, SlackLink } from '@/lib/wire/slack';
import { readHolds } from '../../routing/deciders';
import { readRoster } from '../../team/roster';
import { notConnected, slackAppOf } from './app';
import { queueSlack } from './post';

const CODE_SECONDS = 600;
/** Of what already waits, a person who links hears of this many. */
const MOST_CAUGHT_UP = 20;

export const howToLink = (tenantId: string) =>
  `<${publicUrl()}/settings/notifications?tenant=${tenantId}|Sign in to Doorward> and choose Link Slack.`;

export function readSlackLink(actor: Actor): Promise<SlackLink> {
  const { personId, tenantId } = requirePerson(actor);
  return withTenant(tenantId, async (tx) => {
    const [link] = await tx.select().from(slackLinks).where(eq(slackLinks.user_id, personId));
    return { workspace: (await slackAppOf(tx))?.team_name ?? null, slack_name: link?.slack_name ?? null };
  });
}

export function startSlackLink(actor: Actor): Promise<SlackCode> {
  const { personId: user_id, tenantId: tenant_id } = requirePerson(actor);
  // In hex, of which Slack formats nothing.
  const code = keyedHash('slack code', randomToken()).slice(0, 32);
  return write(tenant_id, async ({ tx, now }) => {
    if (!(await slackAppOf(tx))) return notConnected();
    const set = {
      code_hash: keyedHash('slack link', code),
      code_expires_at: secondsAfter(now, CODE_SECONDS),
    };
    await tx
      .insert(slackLinks)
      .values({ tenant_id, user_id, ...set })
      .onConflictDoUpdate({ target: [slackLinks.tenant_id, slackLinks.user_id], set });
    return { command: `${COMMAND} link ${code}`, expires_at: set.code_expires_at.toISOString() };
  });
}

export async function unlinkSlack(actor: Actor): Promise<void> {
  const { personId, tenantId } = requirePerson(actor);
  await write(tenantId, async (w) => {
    const [link] = await w.tx.delete(slackLinks).where(eq(slackLinks.user_id, personId)).returning();
    if (link?.slack_user_id)
      w.append({ event: 'slack.unlinked', actorId: actor.id, payload: { user_id: personId } });
  });
}

async function redeemCode(w: Write, code: string, { user_id: slack_user_id, user_name }: Command) {
  const isLive = and(
    eq(slackLinks.code_hash, keyedHash('slack link', code)),
    gt(slackLinks.code_expires_at, w.now),
  );
  const [link] = await w.tx.select().from(slackLinks).where(isLive);
  if (!link) return;
  const { user_id } = link;
  await w.tx
    .delete(slackLinks)
    .where(and(eq(slackLinks.slack_user_id, slack_user_id), ne(slackLinks.user_id, user_id)));
  await w.tx
    .update(slackLinks)
    .set({ slack_user_id, slack_name: storable(user_name), code_hash: null, code_expires_at: null })
    .where(eq(slackLinks.user_id, user_id));
  w.append({ event: 'slack.linked', actorId: `user:${user_id}`, payload: { user_id, slack_user_id } });
  for (const { id } of (await readHolds(w)).slice(-MOST_CAUGHT_UP)) await queueSlack(w, id);
}

/** The reply says how things stand, so a command that comes twice gets the same one. */
export function answerCommand(tenantId: string, command: Command): Promise<string> {
  const code = /\b[\da-f]{32}\b/.exec(command.text)?.[0];
  return write(tenantId, async (w) => {
    if ((await slackAppOf(w.tx))?.team_id !== command.team_id)
      return 'Doorward is not connected to this workspace.';
    if (code) await redeemCode(w, code, command);
    const [link] = await w.tx.select().from(slackLinks).where(eq(slackLinks.slack_user_id, command.user_id));
    const person = (await readRoster(w.tx)).find(({ id }) => id === link?.user_id);
    if (person) return forSlack(`You decide here as ${person.email}.`);
    return `${code ? 'That code is used or has expired.' : 'You are not linked yet.'} ${howToLink(tenantId)}`;
  });
}
