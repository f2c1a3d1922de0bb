import { isDeepStrictEqual } from 'node:util';
import { and, desc, eq, inArray, type SQL } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { bytesOf, pageSize } from '@/lib/db/page-size';
import { type ActionRow, appActions, appFrames, appSessions, apps } from '@/lib/db/schema/apps';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { frameFacts } from '@/lib/judges/app-action/facts';
import { maskJson } from '@/lib/masking';
import type { App, AppActivity, AppSession, Execution } from '@/lib/wire/apps';
import { policyAt } from '../policy/stored-policy';
import { visibleTo } from '../requests/read';
import { currentFrame, framesBySeq, isCurrentFrame, toFrame } from './frames';
import { openInput } from './sealed-input';
import { actionOf, detailOf, postconditionsOf, reportOf, statusOf } from './status';

const LATEST_ACTIVITY = 20;
const ownRow = eq(appActions.request_id, requests.id);

/** A request of the kind `app_action`. Only a live one has an `action`. */
export interface StoredAction {
  request: RequestRow;
  action: ActionRow | undefined;
}

export async function findAction(tx: Tx, id: string, where?: SQL): Promise<StoredAction | undefined> {
  if (!isUuid(id)) return undefined;
  const [row] = await tx
    .select({ request: requests, action: appActions })
    .from(requests)
    .leftJoin(appActions, ownRow)
    .where(and(eq(requests.id, id), eq(requests.kind, 'app_action'), where));
  return row && { request: row.request, action: row.action ?? undefined };
}

const REQUEST_BYTES = bytesOf(requests.proposal, requests.context, requests.verdict, requests.outcome);

/** A page of an app's latest live actions that meet a condition, newest first. */
export async function selectActions(tx: Tx, app: string, where: SQL | undefined, limit: number) {
  const sizes = await tx
    .select({ id: requests.id, bytes: REQUEST_BYTES })
    .from(requests)
    .innerJoin(appActions, ownRow)
    .where(and(eq(requests.kind, 'app_action'), eq(appActions.app, app), where))
    .orderBy(desc(requests.seq))
    .limit(limit + 1);
  const { count, hasMore } = pageSize(sizes, limit);
  const ids = sizes.slice(0, count).map(({ id }) => id);
  const rows = await tx
    .select({ request: requests, action: appActions })
    .from(requests)
    .innerJoin(appActions, ownRow)
    .where(inArray(requests.id, ids))
    .orderBy(desc(requests.seq));
  return { rows, hasMore };
}

export async function listApps(actor: Actor): Promise<App[]> {
  requireScope(actor, 'read', 'request');
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx
      .select({ app: apps, id: appFrames.id, route: appFrames.route, at: appFrames.created_at })
      .from(apps)
      .innerJoin(appFrames, isCurrentFrame)
      .orderBy(apps.name),
  );
  return rows.map(({ app: { name, session_id, listening_until }, id, route, at }) => ({
    name,
    session_id,
    route,
    frame_id: id,
    published_at: at.toISOString(),
    listening: listening_until !== null && listening_until > new Date(),
  }));
}

export async function listSessions(actor: Actor, app: string): Promise<AppSession[]> {
  requireScope(actor, 'read');
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx.select().from(appSessions).where(eq(appSessions.app, app)).orderBy(desc(appSessions.started_at)),
  );
  return rows.map(({ id, started_at, actions }) => ({ id, started_at: started_at.toISOString(), actions }));
}

export async function listActivity(actor: Actor, app: string): Promise<AppActivity[]> {
  const visible = visibleTo(actor);
  const { rows } = await withTenant(actor.tenantId, (tx) => selectActions(tx, app, visible, LATEST_ACTIVITY));
  return rows.map(({ request, action }) => ({
    request_id: request.id,
    action_id: actionOf(request)?.action_id ?? '(erased)',
    agent: request.context?.agent.name ?? '',
    status: statusOf(request, action),
    requested_at: request.created_at.toISOString(),
  }));
}

/** What has become of the frame that a held action was asked on. */
async function movedOn(
  tx: Tx,
  { request, action }: StoredAction,
  fields: string[],
): Promise<Execution['moved_on']> {
  const asked = actionOf(request);
  if (request.status !== 'held' || !action || !asked) return undefined;
  const current = await currentFrame(tx, action.app);
  const [then] = await tx
    .select({ screen: appFrames.screen })
    .from(appFrames)
    .where(and(eq(appFrames.app, action.app), eq(appFrames.seq, action.frame_asked ?? 0)));
  if (!current || isDeepStrictEqual(current.screen, then?.screen)) return undefined;
  const { target, preconditions = [] } = frameFacts({ ...asked, input: openInput(action) }, current, fields);
  return {
    frame: toFrame(current),
    offered: target?.enabled === true,
    preconditions: maskJson(preconditions),
  };
}

/** All that the console shows of how an app action went. */
export async function readExecution(actor: Actor, id: string): Promise<Execution> {
  requireScope(actor, 'read');
  const policy = await policyAt(actor.tenantId, actor.policyVersion);
  return withTenant(actor.tenantId, async (tx) => {
    const found = await findAction(tx, id);
    if (!found) throw notFound('app action');
    const { request, action } = found;
    const before = action?.frame_claimed ?? action?.frame_asked ?? null;
    const after = action?.frame_after ?? null;
    const frames = action && (await framesBySeq(tx, action.app, [before, after]));
    const { target, owner, preconditions = [] } = detailOf(request);
    const { output = null, output_fault = null } = reportOf(request);
    const frameBefore = frames?.get(before);
    return {
      status: statusOf(request, action),
      // Where it was on the frame that is shown: the layout may have moved between the request and the claim.
      target: frameBefore?.actions.find((each) => each.id === target?.id) ?? target ?? null,
      owner: owner ?? null,
      frame_before: frameBefore ?? null,
      frame_after: frames?.get(after) ?? null,
      claimed_at: request.redeemed_at?.toISOString() ?? null,
      reported_at: request.outcome?.at ?? null,
      output,
      error: request.outcome?.ok === false ? (request.outcome.summary ?? '') : null,
      output_fault,
      preconditions,
      postconditions: postconditionsOf(request),
      moved_on: await movedOn(tx, found, policy.apps.redact_fields),
    };
  });
}
