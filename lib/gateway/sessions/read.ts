import { and, count, desc, eq, inArray, isNotNull, max, sql } from 'drizzle-orm';
import type { Actor } from '@/lib/auth/actor';
import { conflict, notFound } from '@/lib/core/errors';
import { agents } from '@/lib/db/schema/access';
import { requests } from '@/lib/db/schema/requests';
import { adapterUses } from '@/lib/db/schema/runs';
import { withTenant } from '@/lib/db/transaction';
import { readHead } from '@/lib/ledger/head';
import type { RequestFilter } from '@/lib/wire/request';
import type { RunReceipt, SessionSummary } from '@/lib/wire/runs';
import { filterCondition, visibleTo } from '../requests/read';
import { evidenceOf } from '../runs/records';
import { readRegistry } from '../runs/registry';
import { historyOf } from './history';
import { sessionKey, storedSessionId } from './key';

const LATEST_REQUESTS = 10_000;
const MOST_SESSIONS = 100;

const happened = inArray(requests.origin, ['live', 'offline']);

/** The sessions among the latest requests, newest first. */
export async function listSessions(actor: Actor, filter: RequestFilter = {}): Promise<SessionSummary[]> {
  const where = and(visibleTo(actor), happened, isNotNull(requests.session_id));
  const rows = await withTenant(actor.tenantId, async (tx) => {
    const { agent_id, session_id, status, created_at } = requests;
    const latest = tx
      .select({ agent_id, session_id, status, created_at })
      .from(requests)
      .where(and(where, await filterCondition(tx, filter)))
      .orderBy(desc(requests.seq))
      .limit(LATEST_REQUESTS)
      .as('latest');
    return tx
      .select({
        session_id: latest.session_id,
        agent: { id: agents.id, name: agents.name },
        requests: count(),
        stopped: count(sql`case when ${latest.status} <> 'allowed' then 1 end`),
        last_at: sql`max(${latest.created_at})`.mapWith(requests.created_at),
      })
      .from(latest)
      .innerJoin(agents, eq(agents.id, latest.agent_id))
      .groupBy(latest.session_id, agents.id, agents.name)
      .orderBy(desc(max(latest.created_at)))
      .limit(MOST_SESSIONS);
  });
  return rows.map((row) => ({
    ...row,
    session_id: row.session_id ?? '',
    last_at: row.last_at.toISOString(),
  }));
}

/** A receipt for any agent session, from its requests alone. A session has no end, so it is of all so far. */
export function sessionReceipt(actor: Actor, session: string, agentId?: string): Promise<RunReceipt> {
  const sessionId = storedSessionId(session);
  const where = and(
    visibleTo(actor),
    happened,
    eq(requests.session_id, sessionId),
    agentId ? eq(requests.agent_id, agentId) : undefined,
  );
  return withTenant(actor.tenantId, async (tx) => {
    const [agent, other] = await tx
      .selectDistinct({ id: agents.id, name: agents.name })
      .from(requests)
      .innerJoin(agents, eq(agents.id, requests.agent_id))
      .where(where)
      .limit(2);
    if (!agent) throw notFound('run or session');
    if (other)
      throw conflict(
        'ambiguous_session',
        `Both ${agent.name} (${agent.id}) and ${other.name} (${other.id}) used this session id. Name the agent.`,
      );

    const history = await historyOf(tx, { agentId: agent.id, sessionId });
    const uses = await tx
      .select()
      .from(adapterUses)
      .where(eq(adapterUses.session_key, sessionKey(agent.id, sessionId)))
      .orderBy(adapterUses.adapter_id);
    const adapters = (await readRegistry(tx)).adapters.filter(({ id }) =>
      uses.some((use) => use.adapter_id === id),
    );
    const { events, toolsUsed, ...evidence } = evidenceOf(history, adapters);
    const times = history.steps.map(({ created_at }) => created_at.toISOString()).sort();
    return {
      schemaVersion: '2.0.0',
      runId: `session:${sessionId}`,
      agent,
      adapterId: uses.map((use) => use.adapter_id).join(',') || null,
      runtime:
        history.steps
          .find(({ client }) => client)
          ?.client?.slice(0, 100)
          .toWellFormed() ?? null,
      intentRef: null,
      policyRefs: [...new Set(uses.flatMap((use) => use.policy_ids))],
      status: 'recorded',
      startedAt: times[0] ?? '',
      endedAt: times.at(-1) ?? null,
      authMode: 'unavailable',
      sideEffectLevel: null,
      ...evidence,
      toolPolicy: {
        allowedTools: [...new Set(toolsUsed)],
        networkEgressPolicy: null,
        toolEventCounts: events,
      },
      resultDigest: null,
      rawContentStored: false,
      ledger: (await readHead(tx, actor.tenantId)).receipt,
    };
  });
}
