import { and, desc, eq, inArray, lt, sql } from 'drizzle-orm';
import { type Actor, hasScope } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { type ActionRow, appActions, appEvents, appFrames } from '@/lib/db/schema/apps';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import { framesBySeq } from '@/lib/gateway/apps/frames';
import { LOOSE_FRAMES } from '@/lib/gateway/apps/publish';
import { selectActions } from '@/lib/gateway/apps/read';
import {
  actionOf,
  detailOf,
  postconditionsOf,
  refusalOf,
  reportOf,
  statusOf,
} from '@/lib/gateway/apps/status';
import type { Frame } from '@/lib/wire/frames';
import type { Replay, ReplayAction } from '@/lib/wire/geometra';
import { LATEST, sessionOf, sightOf, type TracedSession, traceOf } from './trace';
import { viewing } from './views';

/** Requested, approved, and how it ended. */
const MOST_EVENTS_PER_ACTION = 3;
/** Of stored frames. A reply is several times this, as Geometra's shapes repeat each frame and target. */
const PAGE_FRAME_BYTES = 8 * 1024 * 1024;

export const replayIdOf = ({ session_id, number }: ActionRow): string => `${session_id}:replay:${number}`;

function approvalOf({
  id,
  verdict,
  votes,
  decided_at,
  created_at,
  status,
}: RequestRow): ReplayAction['approval'] {
  if (verdict.status === 'allowed')
    return { actor: 'policy', approved: true, timestamp: created_at.toISOString() };
  if (!decided_at || votes.length === 0) return undefined;
  const deciders = status === 'denied' ? votes.slice(-1) : votes;
  const actor = deciders.map(({ name }) => name).join(', ');
  return { id, actor, approved: status !== 'denied', timestamp: decided_at.toISOString() };
}

function replayAction(
  request: RequestRow,
  action: ActionRow,
  frames: Map<number | null, Frame>,
): ReplayAction {
  const { verdict, outcome } = request;
  const status = statusOf(request, action);
  const isRefused = ['denied', 'expired', 'withdrawn'].includes(request.status);
  const allow = verdict.status === 'allowed' || verdict.status === 'held';
  return {
    id: replayIdOf(action),
    actionId: actionOf(request)?.action_id ?? '',
    requestId: request.id,
    status,
    requestedAt: request.created_at.toISOString(),
    completedAt: outcome?.at ?? (request.status === 'denied' ? request.decided_at?.toISOString() : undefined),
    frameBefore: frames.get(action.frame_asked),
    frameAfter: frames.get(action.frame_after),
    request: { actor: request.context?.agent.name ?? '', input: actionOf(request)?.input },
    policy: { allow, ...(verdict.status === 'held' && { requiresApproval: true }), reason: verdict.reason },
    approval: approvalOf(request),
    output: reportOf(request).output,
    error: isRefused ? refusalOf(request) : outcome?.ok === false ? outcome.summary : undefined,
    preconditions: detailOf(request).preconditions,
    postconditions: status === 'completed' ? postconditionsOf(request) : undefined,
  };
}

const framesOf = ({ frame_asked, frame_claimed, frame_after }: ActionRow) => [
  frame_asked,
  frame_claimed,
  frame_after,
];

async function latestFrames(tx: Tx, { app, id }: TracedSession): Promise<number[]> {
  const rows = await tx
    .select({ seq: appFrames.seq })
    .from(appFrames)
    .where(and(eq(appFrames.app, app), eq(appFrames.session_id, id)))
    .orderBy(desc(appFrames.seq))
    .limit(LOOSE_FRAMES);
  return rows.map(({ seq }) => seq);
}

/** How many of these groups of frames, from the first, fit in one reply. The first always does. */
async function countFitting(tx: Tx, app: string, groups: (number | null)[][]): Promise<number> {
  const rows = await tx
    .select({ seq: appFrames.seq, size: sql<number>`octet_length(${appFrames.screen})::int` })
    .from(appFrames)
    .where(
      and(
        eq(appFrames.app, app),
        inArray(
          appFrames.seq,
          groups.flat().filter((seq) => seq !== null),
        ),
      ),
    );
  const sizes = new Map<number | null, number>(rows.map(({ seq, size }) => [seq, size]));
  let total = 0;
  for (const [index, group] of groups.entries()) {
    for (const seq of group) total += sizes.get(seq) ?? 0;
    if (total > PAGE_FRAME_BYTES) return Math.max(1, index);
  }
  return groups.length;
}

/** A session's latest hundred actions, or those before a number, with their events and frames. */
export async function replay(
  actor: Actor,
  app: string,
  { sessionId, before }: { sessionId?: string; before?: number } = {},
): Promise<{ replay: Replay }> {
  return viewing(actor, async (tx) => {
    const session = await sessionOf(tx, app, sessionId);
    if (sessionId !== undefined && !session.startedAt) throw notFound('replay');
    const inPage = and(
      eq(appActions.session_id, session.id),
      before === undefined ? undefined : lt(appActions.number, before),
      sightOf(actor).requests,
    );
    const { rows: found, hasMore } = await selectActions(tx, app, inPage, LATEST);
    const loose = before === undefined && hasScope(actor, 'read') ? await latestFrames(tx, session) : [];
    const groups = [...found.map(({ action }) => framesOf(action)), ...loose.map((seq) => [seq])];
    const fitting = await countFitting(tx, app, groups);
    const rows = found.slice(0, fitting).reverse();
    const frames = await framesBySeq(tx, app, groups.slice(0, fitting).flat());
    const theirs = inArray(
      appEvents.request_id,
      rows.map(({ request }) => request.id),
    );
    const trace = await traceOf(tx, session, theirs, LATEST * MOST_EVENTS_PER_ACTION);
    return {
      replay: {
        sessionId: trace.sessionId,
        startedAt: trace.startedAt,
        trace,
        frames: [...frames.values()],
        actions: rows.map(({ request, action }) => replayAction(request, action, frames)),
        earlier: hasMore || found.length > rows.length ? rows[0]?.action.number : undefined,
      },
    };
  });
}
