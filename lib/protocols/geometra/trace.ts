import { and, desc, eq, gt, type SQL, sql } from 'drizzle-orm';
import { type Actor, agentOf, hasScope } from '@/lib/auth/actor';
import { appEvents, appSessions } from '@/lib/db/schema/apps';
import { requests } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import { findApp } from '@/lib/gateway/apps/frames';
import { selectActions } from '@/lib/gateway/apps/read';
import { actionOf, detailOf } from '@/lib/gateway/apps/status';
import type { PendingApproval, Trace } from '@/lib/wire/geometra';

export const LATEST = 100;

export interface TracedSession {
  app: string;
  id: string;
  /** Absent until something has happened in it. */
  startedAt: Date | undefined;
}

/** The named session, or else the app's current one. */
export async function sessionOf(tx: Tx, app: string, named?: string): Promise<TracedSession> {
  const id = named ?? (await findApp(tx, app))?.session_id ?? app;
  const [row] = await tx
    .select()
    .from(appSessions)
    .where(and(eq(appSessions.app, app), eq(appSessions.id, id)));
  return { app, id, startedAt: row?.started_at };
}

/** A key without `read` sees its own agent's requests, or else only the request that it is acting on. */
export function sightOf(actor: Actor, requestId?: string): { events?: SQL; requests?: SQL } {
  if (hasScope(actor, 'read')) return {};
  const agent = agentOf(actor);
  if (agent) return { events: eq(appEvents.agent_id, agent.id), requests: eq(requests.agent_id, agent.id) };
  if (!requestId) return { events: sql`false`, requests: sql`false` };
  return { events: eq(appEvents.request_id, requestId), requests: eq(requests.id, requestId) };
}

export async function traceOf(
  tx: Tx,
  session: TracedSession,
  where: SQL | undefined,
  limit = LATEST,
): Promise<Trace> {
  const rows = await tx
    .select()
    .from(appEvents)
    .where(and(eq(appEvents.app, session.app), eq(appEvents.session_id, session.id), where))
    .orderBy(desc(appEvents.number))
    .limit(limit);
  return {
    sessionId: session.id,
    startedAt: (session.startedAt ?? new Date()).toISOString(),
    events: rows.reverse().map(({ number, request_id, body, at }) => ({
      id: `${session.id}:${number}`,
      ...body,
      requestId: request_id,
      timestamp: at.toISOString(),
    })),
  };
}

export async function pendingApprovalsOf(
  tx: Tx,
  app: string,
  where: SQL | undefined,
): Promise<PendingApproval[]> {
  const isPending = and(eq(requests.status, 'held'), gt(requests.expires_at, new Date()), where);
  const { rows } = await selectActions(tx, app, isPending, LATEST);
  return rows.reverse().flatMap(({ request }) => {
    const { target, frame_id } = detailOf(request);
    const proposal = actionOf(request);
    if (!target || !frame_id || !proposal) return [];
    const { action_id: actionId, input } = proposal;
    return {
      id: request.id,
      actionId,
      frameId: frame_id,
      requestedAt: request.created_at.toISOString(),
      target,
      request: { actionId, frameId: proposal.frame_id, actor: request.context?.agent.name ?? '', input },
      reason: request.verdict.reason,
    };
  });
}
