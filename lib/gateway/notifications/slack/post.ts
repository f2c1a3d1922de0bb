// A change only asks for a look. The look compares each message with what it should say now, so edits, votes,
// escalation and endings need no case of their own.
import { and, eq } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { PAUSED_RULE } from '@/lib/core/vocabulary';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { slackApps, slackLinks, slackMessages } from '@/lib/db/schema/slack';
import { actionOf } from '@/lib/engine';
import { describeSurvey, surveyOf } from '@/lib/judges/tool-call/survey/sentences';
import { type Write, write } from '@/lib/ledger/writer';
import { faultOf, SLACK_TIMEOUT_SECONDS, type SlackFault, slackClient } from '@/lib/notify/slack/client';
import { endedMessage, type Hold, holdMessage, type SlackMessage } from '@/lib/notify/slack/message';
import { keyedHash } from '@/lib/runtime/secrets';
import { traitsOf } from '@/lib/wire/proposal';
import { placeOf } from '../../requests/place';
import { termsOf, waitsFor } from '../../routing/deciders';
import { schedule, type TaskHandler } from '../../tasks/schedule';
import { notifiedOf } from '../describe';
import { credentialsOf, type SlackApp, slackAppOf } from './app';

const MOST_ATTEMPTS = 30;
const LONGEST_PAUSE_SECONDS = 300;
/** Of Slack's refusals, those that another attempt may get past. */
const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/;

type MessageRow = typeof slackMessages.$inferSelect;

const isRow = ({ request_id, target }: MessageRow) =>
  and(eq(slackMessages.request_id, request_id), eq(slackMessages.target, target));

export const schedulePost = (write: Write, requestId: string) =>
  schedule(write, { name: 'slack.post', key: requestId });

export async function queueSlack(write: Write, requestId: string): Promise<void> {
  if ((await write.tx.$count(slackApps)) > 0) await schedulePost(write, requestId);
}

function holdOf(request: RequestRow): Hold | undefined {
  const { kind, digest, verdict, routing, status, origin, rule_ids } = request;
  const proposal = request.held_proposal ?? request.proposal;
  // A pause holds everything, which would flood a channel.
  if (status !== 'held' || origin !== 'live' || rule_ids.includes(PAUSED_RULE) || !proposal) return undefined;
  const survey = surveyOf(proposal);
  const notes = [
    verdict.reason,
    ...verdict.findings.flatMap(({ decision, sentence }) => (decision === 'ALLOW' ? [] : sentence)),
    ...(placeOf(verdict).environment === 'production' ? ['It acts on production.'] : []),
    ...(survey ? describeSurvey(survey).map(({ sentence }) => sentence) : []),
  ];
  return {
    digest,
    action: actionOf(proposal),
    notes: [...new Set(notes.map((note) => note.replace(/([^.!?])$/, '$1.')))],
    quorum: routing?.quorum ?? 1,
    needsAnswer: traitsOf(kind).answered === true,
  };
}

/** The route's channel, or else each linked person who may decide. Escalation reaches people directly as well. */
async function targetsOf(write: Write, { channels }: SlackApp, request: RequestRow): Promise<string[]> {
  const channelFor = (id?: string) => channels.find(({ route }) => route === id)?.channel;
  const channel = channelFor(request.routing?.route_id) ?? channelFor('*');
  const { roster, ownerId } = await termsOf(write, request);
  const isDecider = (id: string, at: Date) => {
    const person = roster.find((each) => each.id === id);
    return person !== undefined && waitsFor(person, { ...request, ownerId }, roster, at);
  };
  const people = (await write.tx.select().from(slackLinks)).flatMap(({ user_id, slack_user_id }) => {
    const isTold = isDecider(user_id, write.now) && !(channel && isDecider(user_id, request.created_at));
    return (isTold && slack_user_id) || [];
  });
  return channel ? [channel, ...people] : people;
}

/** Takes the messages that are out of date for this attempt, so that no other replica posts them too. */
async function claimOutdated(write: Write, request_id: string) {
  const { tx, now, tenantId: tenant_id } = write;
  await write.flush();
  const app = await slackAppOf(tx);
  const [request] = await tx.select().from(requests).where(eq(requests.id, request_id));
  const subject = request && (await notifiedOf(tx, request));
  if (!app || !request || !subject) return undefined;
  const hold = holdOf(request);
  const targets = hold ? await targetsOf(write, app, request) : [];
  for (const target of targets)
    await tx.insert(slackMessages).values({ tenant_id, request_id, target }).onConflictDoNothing();

  const outdated: { row: MessageRow; message: SlackMessage; shown: string }[] = [];
  let isBusy = false;
  const isOver = request.status !== 'held';
  for (const row of await tx.select().from(slackMessages).where(eq(slackMessages.request_id, request_id))) {
    const isWanted = hold && targets.includes(row.target);
    const message = isWanted ? holdMessage(subject, hold) : endedMessage(subject);
    const shown = keyedHash('slack message', JSON.stringify(message));
    if (row.busy_until && row.busy_until > now) isBusy = true;
    else if (row.ts ? row.shown !== shown : isWanted) {
      const busy_until = secondsAfter(now, 2 * SLACK_TIMEOUT_SECONDS);
      await tx.update(slackMessages).set({ busy_until }).where(isRow(row));
      outdated.push({ row, message, shown });
    } else if (isOver) await tx.delete(slackMessages).where(isRow(row));
  }
  return { app, outdated, isBusy, isOver };
}

async function send(app: SlackApp, { target, channel, ts }: MessageRow, message: SlackMessage) {
  const { chat } = await slackClient(credentialsOf(app));
  const sent = await (channel && ts
    ? chat.update({ channel, ts, ...message, parse: 'none' })
    : chat.postMessage({
        channel: target,
        ...message,
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
      }));
  return { channel: sent.channel, ts: sent.ts };
}

export const postToSlack: TaskHandler = async ({ tenantId, key, attempt }) => {
  const plan = await write(tenantId, (w) => claimOutdated(w, key));
  if (!plan) return undefined;
  const pauses = await Promise.all(
    plan.outdated.map(async ({ row, message, shown }) => {
      let fault: SlackFault | undefined;
      const sent = await send(plan.app, row, message).catch((error) => {
        fault = faultOf(error);
      });
      const willRetry = fault && (!fault.code || PASSING.test(fault.code)) && attempt < MOST_ATTEMPTS;
      const last_error = fault && `${row.target}: ${fault.sentence}`;
      await write(tenantId, async ({ tx }) => {
        const set = { ...(sent && { ...sent, shown }), busy_until: null };
        if (plan.isOver && !willRetry) await tx.delete(slackMessages).where(isRow(row));
        else await tx.update(slackMessages).set(set).where(isRow(row));
        if (last_error) await tx.update(slackApps).set({ last_error });
        else if (plan.app.last_error?.startsWith(row.target))
          await tx.update(slackApps).set({ last_error: null });
      });
      return willRetry ? Math.max(fault?.retryAfter ?? 0, Math.min(2 ** attempt, LONGEST_PAUSE_SECONDS)) : 0;
    }),
  );
  const pause = Math.max(Number(plan.isBusy), ...pauses);
  return pause > 0 ? { again: secondsAfter(new Date(), pause) } : undefined;
};
