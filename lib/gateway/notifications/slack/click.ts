import { eq } from 'drizzle-orm';
import { type PersonActor, ROLE_SCOPES } from '@/lib/auth/actor';
import { isProblem } from '@/lib/core/errors';
import { slackLinks } from '@/lib/db/schema/slack';
import { tenants } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { type Click, slackClient } from '@/lib/notify/slack/client';
import { forSlack } from '@/lib/notify/webhook';
import { log } from '@/lib/runtime/log';
import { recordRefusal } from '../../access/refusals';
import { decide } from '../../requests/decide';
import { findRequest } from '../../requests/read';
import { readRoster } from '../../team/roster';
import { credentialsOf, type SlackApp, slackAppOf } from './app';
import { howToLink } from './link';
import { queueSlack } from './post';

/** The member behind a Slack user, with the role that they have now. */
async function actorFor(tx: Tx, app: SlackApp, { team, user }: Click): Promise<PersonActor | undefined> {
  if ((await slackAppOf(tx))?.id !== app.id || team.id !== app.team_id) return undefined;
  const [link] = await tx.select().from(slackLinks).where(eq(slackLinks.slack_user_id, user.id));
  const person = (await readRoster(tx)).find(({ id }) => id === link?.user_id);
  const [tenant] = await tx.select().from(tenants);
  if (!person || !tenant) return undefined;
  const { name, email, role } = person;
  const id = `user:${person.id}`;
  return {
    type: 'person',
    id,
    tenantId: tenant.id,
    name,
    email,
    role,
    scopes: ROLE_SCOPES[role],
    personId: person.id,
    voterId: id,
    instanceAdmin: false,
    policyVersion: tenant.policy_version,
    tenantPaused: tenant.paused,
    sessionId: '',
    tenants: [],
    via: 'slack',
  };
}

/** Casts the vote, or says why it does not count. */
async function refusalOf(app: SlackApp, click: Click): Promise<string | undefined> {
  const actor = await withTenant(app.tenant_id, (tx) => actorFor(tx, app, click));
  if (!actor) return `That did not count, because you are not linked. ${howToLink(app.tenant_id)}`;
  const [{ action_id: verdict, value }] = click.actions;
  const [id = '', digest = ''] = value.split(' ');
  try {
    await decide(actor, id, { verdict, digest });
    return undefined;
  } catch (error) {
    if (!isProblem(error)) throw error;
    if (error.status === 403) await recordRefusal(actor, 'Slack button', error.code);
    if (error.status === 409) {
      const { votes } = (await findRequest(actor, id)).request;
      const isRepeat = votes.some(
        (vote) => vote.person_id === actor.personId && vote.verdict === verdict && vote.digest === digest,
      );
      if (isRepeat) return undefined;
      await write(app.tenant_id, (w) => queueSlack(w, id));
    }
    if (error.code === 'digest_mismatch') return 'That did not count: the request was edited. Read it again.';
    return forSlack(`That did not count. ${error.message}`);
  }
}

/** A button is the console's own decision, so the same roles, routes, digest and ledger apply. */
export async function answerClick(app: SlackApp, click: Click): Promise<void> {
  const text = await refusalOf(app, click).catch((error) => {
    log.error('A decision from Slack failed', { tenant_id: app.tenant_id, error });
    return 'Doorward failed to handle that. Open the request to see how it stands.';
  });
  if (!text) return;
  const { chat } = await slackClient(credentialsOf(app));
  await chat.postEphemeral({ channel: click.container.channel_id, user: click.user.id, text });
}
