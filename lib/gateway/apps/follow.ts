import { eq, isNotNull } from 'drizzle-orm';
import type { Json } from '@/lib/core/json';
import { secondsAfter } from '@/lib/core/time';
import { type ActionRow, appActions, appEvents, type EventBody } from '@/lib/db/schema/apps';
import type { RequestRow } from '@/lib/db/schema/requests';
import { MAX_ACTION_BYTES } from '@/lib/frames/http';
import type { Write } from '@/lib/ledger/writer';
import type { Change } from '../kinds/handler';
import { schedule, unschedule } from '../tasks/schedule';
import { countUp, findApp, pinFrame } from './frames';
import { sealInput } from './sealed-input';
import { actionOf, refusalOf, reportOf } from './status';

/** An app waits on this topic, under its name. */
export const WORK_TOPIC = 'app_work';

/** Tells each app that has actions in line to look again. */
export async function wakeApps(write: Write): Promise<void> {
  const waiting = await write.tx
    .selectDistinct({ app: appActions.app })
    .from(appActions)
    .where(isNotNull(appActions.queued_seq));
  for (const { app } of waiting) write.announce({ topic: WORK_TOPIC, id: app });
}

const mayYetRun = ({ status }: RequestRow) => ['held', 'allowed', 'approved'].includes(status);

/** Every reply carries the trace, so a large value stays on its request alone. */
const ifSmall = (value: Json | undefined) =>
  (JSON.stringify(value)?.length ?? 0) > MAX_ACTION_BYTES ? undefined : value;

function eventsFor({ event, before, after }: Change): Omit<EventBody, 'actionId'>[] {
  const { status, verdict, votes, outcome } = after;
  if (event === 'request.outcome' && outcome) {
    return [
      outcome.ok
        ? { status: 'completed', output: ifSmall(reportOf(after).output) }
        : { status: 'failed', error: outcome.summary },
    ];
  }
  const input = ifSmall(actionOf(after)?.input);
  const arrival = before ? [] : [{ status: 'requested' as const, actor: after.context?.agent.name, input }];
  if (status === before?.status || status === 'held' || status === 'redeemed') return arrival;
  if (status === 'allowed')
    return [...arrival, { status: 'approved', actor: 'policy', message: verdict.reason }];
  const actor = votes.map(({ name }) => name).join(', ');
  if (status === 'approved') {
    return [{ status, actor, message: votes.at(-1)?.reason, ...(after.original_digest && { input }) }];
  }
  const denier = status === 'denied' ? votes.at(-1)?.name : status === 'withdrawn' ? undefined : 'policy';
  return [...arrival, { status: 'denied', actor: denier, message: refusalOf(after) }];
}

async function open(write: Write, request: RequestRow, app: string): Promise<ActionRow[]> {
  const current = await findApp(write.tx, app);
  const session = { app, session_id: current?.session_id ?? app };
  if (current) await pinFrame(write, app, current.frame_seq);
  const number = await countUp(write, session, 'actions');
  const row = {
    request_id: request.id,
    tenant_id: write.tenantId,
    ...session,
    number,
    frame_asked: current?.frame_seq,
  };
  return write.tx.insert(appActions).values(row).returning();
}

/** Keeps an app action's own row, its place in the app's line and the session's trace in step with its request. */
export async function followChange(write: Write, change: Change): Promise<void> {
  const { before, after, raw } = change;
  const proposal = actionOf(after);
  if (!proposal || after.origin !== 'live') return;
  const mine = eq(appActions.request_id, after.id);
  const [action] = before
    ? await write.tx.select().from(appActions).where(mine)
    : await open(write, after, proposal.app);
  if (!action) return;

  const isReady = after.status === 'allowed' || after.status === 'approved';
  const queued_seq = isReady ? (action.queued_seq ?? after.last_seq) : null;
  const kept = raw?.kind === 'app_action' ? sealInput(after.id, raw.input) : action.sealed_input;
  const sealed_input = mayYetRun(after) ? kept : null;
  if (queued_seq !== action.queued_seq || sealed_input !== action.sealed_input) {
    await write.tx.update(appActions).set({ queued_seq, sealed_input }).where(mine);
  }
  if (isReady && action.queued_seq === null) write.announce({ topic: WORK_TOPIC, id: action.app });

  // A hold and an approval expire by themselves; an allowed action needs a timer.
  if (!before && after.status === 'allowed') {
    await schedule(write, {
      name: 'apps.unclaimed',
      key: after.id,
      at: secondsAfter(write.now, after.verdict.approval_seconds),
    });
  } else if (before?.status === 'allowed' && after.status !== 'allowed') {
    await unschedule(write, 'apps.unclaimed', after.id);
  }

  const events = eventsFor(change);
  if (events.length === 0) return;
  const first = (await countUp(write, action, 'events', events.length)) - events.length + 1;
  await write.tx.insert(appEvents).values(
    events.map((body, index) => ({
      tenant_id: write.tenantId,
      app: action.app,
      session_id: action.session_id,
      number: first + index,
      request_id: after.id,
      agent_id: after.agent_id,
      body: { actionId: proposal.action_id, ...body },
      at: write.now,
    })),
  );
}
