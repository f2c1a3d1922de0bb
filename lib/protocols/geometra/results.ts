import { type Actor, requireScope } from '@/lib/auth/actor';
import { requireStillValid } from '@/lib/auth/still-valid';
import { isProblem, notFound } from '@/lib/core/errors';
import { waitFor } from '@/lib/db/events';
import type { RequestRow } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { isListening } from '@/lib/gateway/apps/claim';
import { findAction, type StoredAction } from '@/lib/gateway/apps/read';
import { reportAction } from '@/lib/gateway/apps/report';
import {
  actionOf,
  detailOf,
  postconditionsOf,
  refusalOf,
  reportOf,
  statusOf,
} from '@/lib/gateway/apps/status';
import { decide } from '@/lib/gateway/requests/decide';
import { submit } from '@/lib/gateway/requests/submit';
import { getRequest } from '@/lib/gateway/requests/wait';
import type {
  ActionRequest,
  ActionResult,
  ApprovalRequest,
  ReportBody,
  ResultReply,
  ResultStatus,
} from '@/lib/wire/geometra';
import type { AppAction } from '@/lib/wire/kinds/app-action';
import { replayIdOf } from './replay';
import { pendingApprovalsOf, sessionOf, sightOf, traceOf } from './trace';

/** Geometra's clients expect `completed` in the reply, so a connected app gets a moment to report. */
const DEFAULT_WAIT_SECONDS = 2;

export interface Waiting {
  /** Seconds to wait for the app's report. Default: two if the app is connected, else none. */
  wait?: number;
  signal?: AbortSignal;
}

function reasonOf(request: RequestRow, status: ResultStatus): string | undefined {
  switch (status) {
    case 'awaiting_approval':
      return request.verdict.reason;
    case 'executing':
      return request.status === 'redeemed'
        ? 'The app is running it.'
        : 'It is waiting for the app to claim it.';
    case 'unknown':
      return 'The app claimed it and has not reported. It may have run: look at the frame before asking again.';
    case 'failed':
      return request.outcome?.summary;
    case 'completed': {
      const unmet = postconditionsOf(request).find(({ result }) => result === 'failed');
      return unmet ? `The postcondition ${unmet.condition} does not hold.` : reportOf(request).output_fault;
    }
    default:
      return refusalOf(request);
  }
}

function replyFor(
  actor: Actor,
  app: string,
  result: Omit<ActionResult, 'trace'>,
  sessionId?: string,
): Promise<ResultReply> {
  const sight = sightOf(actor, result.requestId);
  return withTenant(actor.tenantId, async (tx) => ({
    result: { ...result, trace: await traceOf(tx, await sessionOf(tx, app, sessionId), sight.events) },
    pendingApprovals: await pendingApprovalsOf(tx, app, sight.requests),
  }));
}

const isExecuting = (seen: StoredAction | undefined) =>
  seen !== undefined && statusOf(seen.request, seen.action) === 'executing';

async function afterExecution(actor: Actor, id: string, { wait = 0, signal }: Waiting) {
  const { tenantId } = actor;
  const deadline = Date.now() + wait * 1000;
  const look = () => withTenant(tenantId, (tx) => findAction(tx, id));
  const until = (end: number, isDone: (seen: StoredAction | undefined) => boolean) =>
    waitFor({
      tenantId,
      about: { topic: 'request', id },
      seconds: (end - Date.now()) / 1000,
      signal,
      admit: () => requireStillValid(actor),
      look,
      isDone,
    });
  const claimed = await until(deadline, (seen) => !isExecuting(seen) || seen?.request.status === 'redeemed');
  // No event marks the moment when it becomes unknown, so the wait for the report ends there.
  const due = claimed?.action?.report_by;
  return due && isExecuting(claimed)
    ? until(Math.min(deadline, due.getTime()), (seen) => !isExecuting(seen))
    : claimed;
}

/** The request's result, once it is no longer executing or the wait is over. */
async function resultOf(actor: Actor, id: string, waiting: Waiting): Promise<ResultReply> {
  const found = await afterExecution(actor, id, waiting);
  if (!found?.action) throw notFound('app action');
  const { request, action } = found;
  const status = statusOf(request, action);
  const { frame_id, target } = detailOf(request);
  const result = {
    status,
    actionId: actionOf(request)?.action_id ?? '',
    requestId: id,
    frameId: frame_id,
    approvalId: request.expires_at ? id : undefined,
    replayId: replayIdOf(action),
    target,
    reason: reasonOf(request, status),
    output: reportOf(request).output,
    postconditions: status === 'completed' ? postconditionsOf(request) : undefined,
  };
  return replyFor(actor, action.app, result, action.session_id);
}

async function patience(actor: Actor, app: string, { wait, signal }: Waiting): Promise<Waiting> {
  return { signal, wait: wait ?? ((await isListening(actor.tenantId, app)) ? DEFAULT_WAIT_SECONDS : 0) };
}

/** An agent requests an action. One that is held comes back at once. */
export async function request(
  actor: Actor,
  app: string,
  { actionId, frameId, input, goal }: ActionRequest,
  options: Waiting & { idempotencyKey?: string; sessionId?: string } = {},
): Promise<ResultReply> {
  const proposal: AppAction = {
    kind: 'app_action',
    app,
    action_id: actionId,
    frame_id: frameId,
    input,
    goal,
    session_id: options.sessionId,
  };
  const { id } = await submit(actor, proposal, options.idempotencyKey);
  return resultOf(actor, id, await patience(actor, app, options));
}

/** Approves or denies a held action of any app. `app` only says whose trace a reply without one carries. */
export async function approve(
  actor: Actor,
  app: string,
  { approvalId, approved, reason }: ApprovalRequest,
  options: Waiting = {},
): Promise<ResultReply> {
  requireScope(actor, 'approve');
  const unknown = (why: string) =>
    replyFor(actor, app, { status: 'approval_not_found', actionId: '', approvalId, reason: why });
  const found = await withTenant(actor.tenantId, (tx) => findAction(tx, approvalId));
  if (!found?.action) return unknown('No action is waiting under this id.');
  try {
    await decide(actor, approvalId, {
      verdict: approved === false ? 'deny' : 'approve',
      digest: found.request.digest,
      reason,
    });
  } catch (error) {
    if (isProblem(error) && error.code === 'not_held') return unknown(error.message);
    throw error;
  }
  return resultOf(actor, approvalId, await patience(actor, found.action.app, options));
}

/** A request's result now, or as soon as it is neither awaiting approval nor executing. */
export async function result(
  actor: Actor,
  id: string,
  { wait = 0, signal }: Waiting = {},
): Promise<ResultReply> {
  const deadline = Date.now() + wait * 1000;
  const { status } = await getRequest(actor, id, wait, signal);
  return resultOf(actor, id, {
    wait: status === 'held' ? 0 : Math.max(0, deadline - Date.now()) / 1000,
    signal,
  });
}

export async function report(actor: Actor, body: ReportBody): Promise<ResultReply> {
  await reportAction(actor, body);
  return resultOf(actor, body.id, {});
}
