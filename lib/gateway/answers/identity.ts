import { and, arrayContains, desc, eq, gte, lt, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput } from '@/lib/core/errors';
import { valueAt } from '@/lib/core/json';
import { boundedPage, bytesOf } from '@/lib/db/page-size';
import { agents } from '@/lib/db/schema/access';
import { identityWarnings } from '@/lib/db/schema/answers';
import { requests } from '@/lib/db/schema/requests';
import { rowsOf, withTenant } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import { excerptOf } from '@/lib/wire/answer-delivery';
import { type IdentityFlag, traceOf } from '@/lib/wire/answer-trace';
import type { FlaggedRequest, IdentityQuery, IdentitySummary } from '@/lib/wire/answers';
import type { Page } from '@/lib/wire/page';
import type { Change } from '../kinds/handler';

const firstProposal = sql`coalesce(${requests.original_proposal}, ${requests.proposal})`.mapWith(
  requests.proposal,
);

const DAY_MS = 86_400_000;

export async function noteWarnings(write: Write, { before, after }: Change): Promise<void> {
  const warnings = before ? [] : (traceOf(after.verdict)?.governance.warnings ?? []);
  if (warnings.length === 0) return;
  const { id: request_id, tenant_id, seq, agent_id, created_at } = after;
  const flags = [...new Set(warnings.map(({ flag }) => flag))];
  await write.tx
    .insert(identityWarnings)
    .values({ request_id, tenant_id, seq, agent_id, flags, warnings, created_at });
}

function matching({ agent_id, flag, days }: IdentityQuery) {
  const firstDay = new Date((Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS);
  return and(
    gte(identityWarnings.created_at, firstDay),
    agent_id ? eq(identityWarnings.agent_id, agent_id) : undefined,
    flag && arrayContains(identityWarnings.flags, [flag]),
  );
}

export async function identitySummary(actor: Actor, query: IdentityQuery): Promise<IdentitySummary> {
  requireScope(actor, 'read');
  const rows = await withTenant(actor.tenantId, (tx) =>
    rowsOf<{ day: string; id: string; name: string; flag: IdentityFlag; requests: number }>(
      tx,
      sql`select to_char(${identityWarnings.created_at} at time zone 'UTC', 'YYYY-MM-DD') as day,
          ${agents.id} as id, ${agents.name} as name, flag, count(*)::int as requests
        from ${identityWarnings} join ${agents} on ${agents.id} = ${identityWarnings.agent_id},
          unnest(${identityWarnings.flags}) as flag
        where ${matching(query)} group by 1, 2, 3, 4 order by 1, 3, 4`,
    ),
  );
  return {
    counts: rows
      .filter(({ flag }) => !query.flag || flag === query.flag)
      .map(({ id, name, ...count }) => ({ ...count, agent: { id, name } })),
  };
}

export async function listWarnings(
  actor: Actor,
  { limit, cursor, ...query }: IdentityQuery & { limit: number; cursor?: string },
): Promise<Page<FlaggedRequest>> {
  requireScope(actor, 'read');
  if (cursor && !/^\d{1,15}$/.test(cursor)) throw badInput('cursor: not one that this list returned');
  const where = and(matching(query), cursor ? lt(identityWarnings.seq, Number(cursor)) : undefined);
  const { rows, next_cursor } = await withTenant(actor.tenantId, (tx) => {
    const read = (most: number, withText: boolean) =>
      tx
        .select({
          seq: identityWarnings.seq,
          noted: identityWarnings,
          agent: { id: agents.id, name: agents.name },
          status: requests.status,
          bytes: bytesOf(firstProposal),
          proposal: withText ? firstProposal : sql<null>`null`,
        })
        .from(identityWarnings)
        .innerJoin(requests, eq(requests.id, identityWarnings.request_id))
        .innerJoin(agents, eq(agents.id, identityWarnings.agent_id))
        .where(where)
        .orderBy(desc(identityWarnings.seq))
        .limit(most);
    return boundedPage(
      limit,
      (most) => read(most, false),
      (most) => read(most, true),
    );
  });
  return {
    items: rows.map(({ noted, agent, status, proposal }) => ({
      request_id: noted.request_id,
      agent,
      status,
      created_at: noted.created_at.toISOString(),
      warnings: noted.warnings.map(({ flag, span }) => {
        const text = String(valueAt(proposal, span.pointer) ?? '');
        return { flag, quote: excerptOf(text.slice(span.start, span.end), 400) };
      }),
    })),
    next_cursor,
  };
}
