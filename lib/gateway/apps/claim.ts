import { and, eq, isNotNull, not, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { requireStillValid } from '@/lib/auth/still-valid';
import { isProblem } from '@/lib/core/errors';
import { secondsAfter } from '@/lib/core/time';
import { waitFor } from '@/lib/db/events';
import { appActions, apps } from '@/lib/db/schema/apps';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { type Write, write } from '@/lib/ledger/writer';
import type { Claim } from '@/lib/wire/geometra';
import { policyAt } from '../policy/stored-policy';
import { currentRequest, expire } from '../requests/change';
import { spend } from '../requests/redeem';
import type { TaskHandler } from '../tasks/schedule';
import { WORK_TOPIC } from './follow';
import { currentFrame, findApp, pinFrame } from './frames';
import { openInput } from './sealed-input';
import { detailOf } from './status';

/** An app counts as listening for this long past its poll, so that most polls write nothing. */
const LISTENING_GRACE_SECONDS = 15;

/** A paused agent's actions keep their place, and are passed over. */
const isPaused = sql`exists (select from requests r join agents a on a.id = r.agent_id join tenants t on t.id = r.tenant_id
  where r.id = app_actions.request_id and (a.paused or t.paused))`;

const inLine = (tx: Tx, app: string) =>
  tx
    .select()
    .from(appActions)
    .where(and(eq(appActions.app, app), isNotNull(appActions.queued_seq), not(isPaused)))
    .orderBy(appActions.queued_seq)
    .limit(1);

/** Takes the first action out of the line. It is judged again, and may end here instead of being claimed. */
async function takeFirst(w: Write, actorId: string, app: string): Promise<Claim | undefined> {
  await w.flush();
  const [action] = await inLine(w.tx, app);
  const request = action && (await currentRequest(w, action.request_id));
  if (!request || request.status === 'expired') return undefined;
  if (
    request.status === 'allowed' &&
    secondsAfter(request.created_at, request.verdict.approval_seconds) <= w.now
  ) {
    await expire(w, request);
    return undefined;
  }
  if (isProblem(await spend(w, actorId, request))) return undefined;

  const frame = await currentFrame(w.tx, app);
  const target = frame?.screen.actions.find(({ id }) => id === detailOf(request).target?.id);
  if (!frame || !target) throw new Error('An action was redeemed that its frame does not offer.');
  const { apps: policy } = await policyAt(w.tenantId, w.tenant.policy_version, w.tx);
  await pinFrame(w, app, frame.seq);
  await w.tx
    .update(appActions)
    .set({ frame_claimed: frame.seq, report_by: secondsAfter(w.now, policy.report_seconds) })
    .where(eq(appActions.request_id, request.id));
  return {
    id: request.id,
    actionId: target.id,
    frameId: frame.id,
    route: frame.screen.route,
    target,
    actor: request.context?.agent.name ?? '',
    input: openInput(action),
    approved: request.status === 'approved',
  };
}

const setListening = (tenantId: string, app: string, listening_until: Date | null) =>
  write(
    tenantId,
    async ({ tx }) => void (await tx.update(apps).set({ listening_until }).where(eq(apps.name, app))),
  );

export async function isListening(tenantId: string, app: string, until = new Date()): Promise<boolean> {
  const found = await withTenant(tenantId, (tx) => findApp(tx, app));
  return Boolean(found?.listening_until && found.listening_until > until);
}

/** The app's next action, waiting up to `seconds` for one. Each is handed out once, whatever becomes of the app. */
export async function claimAction(
  actor: Actor,
  app: string,
  seconds = 0,
  signal?: AbortSignal,
): Promise<Claim | null> {
  requireScope(actor, 'publish');
  const { tenantId } = actor;
  const pollEnds = secondsAfter(new Date(), seconds);
  if (seconds > 0 && !(await isListening(tenantId, app, pollEnds))) {
    await setListening(tenantId, app, secondsAfter(pollEnds, LISTENING_GRACE_SECONDS));
  }
  const claim = await waitFor({
    tenantId,
    about: { topic: WORK_TOPIC, id: app },
    seconds,
    signal,
    admit: () => requireStillValid(actor),
    isDone: (claimed) => claimed !== null,
    async look() {
      while ((await withTenant(tenantId, (tx) => inLine(tx, app))).length > 0 && !signal?.aborted) {
        const claimed = await write(tenantId, (w) => takeFirst(w, actor.id, app));
        if (claimed) return claimed;
      }
      return null;
    },
  });
  if (signal?.aborted) await setListening(tenantId, app, null);
  return claim;
}

export const expireUnclaimed: TaskHandler = ({ tenantId, key }) =>
  write(tenantId, async (w) => {
    const request = await currentRequest(w, key);
    if (request?.status === 'allowed') await expire(w, request);
    return undefined;
  });
