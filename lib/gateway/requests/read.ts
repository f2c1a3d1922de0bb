import { and, asc, desc, eq, getTableColumns, gt, gte, inArray, lt, type SQL, sql } from 'drizzle-orm';
import { type Actor, agentOf, hasScope, isMember, requireScope } from '@/lib/auth/actor';
import { badInput, notFound } from '@/lib/core/errors';
import { LEDGER_VERSION } from '@/lib/core/ledger/format';
import type { Receipt } from '@/lib/core/ledger/receipt';
import { isUuid } from '@/lib/core/parse';
import { pageSize } from '@/lib/db/page-size';
import { hasDestroyed, isUndone, requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { Page } from '@/lib/wire/page';
import type { GateRequest, RequestFilter } from '@/lib/wire/request';
import { readHolds, waitsFor } from '../routing/deciders';
import { storedSessionId } from '../sessions/key';
import { readRoster } from '../team/roster';
import { storedBytes } from './each';
import { wasDecided } from './history';
import { inEnvironment } from './place';
import { matching } from './search';
import { openingOf, summaryBytes, summaryColumns } from './summary';
import { toWire } from './view';

const { search, ...shownColumns } = getTableColumns(requests);

/** The head of the commit that last changed the request. */
const receiptText = sql<string>`(
  select json_build_object('tenant_id', e.tenant_id, 'seq', e.seq, 'hash', e.hash, 'key_id', e.key_id,
    'signature', e.signature)::text
  from ledger_entries e
  where e.tenant_id = requests.tenant_id and e.seq >= requests.last_seq and e.signature is not null
  order by e.seq limit 1)`;
/** A drill's agent has no row: its name is in the stored context. */
const agentName = sql<string | null>`(select name from agents where agents.id = requests.agent_id)`;

/** Requests that meet a condition, newest first by default, each as its row and as the wire shows it. */
async function selectRequests(tx: Tx, where: SQL | undefined, asSummaries = false, direction = desc) {
  const columns = asSummaries ? summaryColumns : { opening: sql<string | null>`null` };
  const rows = await tx
    .select({ ...shownColumns, ...columns, receiptText, agentName })
    .from(requests)
    .where(where)
    .orderBy(direction(requests.seq));
  return rows.map(({ receiptText, agentName, opening, ...row }) => {
    const receipt: Receipt = { v: LEDGER_VERSION, ...JSON.parse(receiptText) };
    const request = toWire(row, receipt, agentName ?? undefined);
    if (opening) request.opening = openingOf(opening);
    return { row: { ...row, search: null }, request };
  });
}

/** The newest, or the oldest, that meet a condition: `limit` of them, or fewer where they are large. */
export async function selectPage(
  tx: Tx,
  where: SQL | undefined,
  limit: number,
  asSummaries = false,
  direction = desc,
) {
  const sizes = await tx
    .select({ seq: requests.seq, bytes: asSummaries ? summaryBytes : storedBytes })
    .from(requests)
    .where(where)
    .orderBy(direction(requests.seq))
    .limit(limit + 1);
  const { count, hasMore } = pageSize(sizes, limit);
  const seqs = sizes.slice(0, count).map(({ seq }) => seq);
  // The condition is asked again, since a request may have been decided in between.
  const found =
    count > 0
      ? await selectRequests(tx, and(inArray(requests.seq, seqs), where), asSummaries, direction)
      : [];
  return { found, last: hasMore ? seqs.at(-1) : undefined };
}

/** A key with `request` and without `read` sees only its own agent's requests, and a member their own agents'. */
export function visibleTo(actor: Actor): SQL | undefined {
  requireScope(actor, 'read', 'request', 'member');
  if (isMember(actor))
    return sql`${requests.agent_id} in (select id from agents where owner_id = ${actor.personId})`;
  const agent = agentOf(actor);
  return agent && !hasScope(actor, 'read') ? eq(requests.agent_id, agent.id) : undefined;
}

export async function findRequest(actor: Actor, id: string) {
  const where = and(visibleTo(actor), eq(requests.id, id));
  const [found] = isUuid(id) ? await withTenant(actor.tenantId, (tx) => selectRequests(tx, where)) : [];
  if (!found) throw notFound('request');
  return found;
}

export async function filterCondition(tx: Tx, filter: RequestFilter): Promise<SQL | undefined> {
  const { status, kind, decision, origin, agent_id, session_id, parent_id, enforced, since, until } = filter;
  return and(
    status && inArray(requests.status, status),
    kind && inArray(requests.kind, kind),
    decision && wasDecided(decision),
    origin && inArray(requests.origin, origin),
    filter.environment && inEnvironment(filter.environment),
    filter.files && (filter.files === 'undone' ? isUndone : hasDestroyed),
    agent_id ? eq(requests.agent_id, agent_id) : undefined,
    session_id ? eq(requests.session_id, storedSessionId(session_id)) : undefined,
    parent_id ? eq(requests.parent_id, parent_id) : undefined,
    enforced === undefined ? undefined : eq(requests.enforced, enforced),
    since ? gte(requests.created_at, new Date(since)) : undefined,
    until ? lt(requests.created_at, new Date(until)) : undefined,
    await matching(tx, filter.q, filter.rule_id),
  );
}

async function waitingFor(tx: Tx, actor: Actor): Promise<SQL> {
  if (!hasScope(actor, 'approve') && !isMember(actor)) return sql`false`;
  const [roster, now] = [await readRoster(tx), new Date()];
  const person = roster.find(({ id }) => id === actor.personId);
  const theirs = (await readHolds({ tx, now })).filter((hold) => waitsFor(person, hold, roster, now));
  return sql`${requests.id} = any(string_to_array(${theirs.map(({ id }) => id).join()}, ',')::uuid[])`;
}

interface Paging {
  limit: number;
  cursor?: string;
  mine?: boolean;
  view?: 'whole' | 'summary';
  order?: 'newest' | 'oldest';
}

export async function listRequests(
  actor: Actor,
  { limit, cursor, mine, view, order, ...filter }: RequestFilter & Paging,
): Promise<Page<GateRequest>> {
  if (cursor && !/^\d{1,15}$/.test(cursor)) throw badInput('cursor: not one that this list returned');
  const [direction, beyond] = order === 'oldest' ? [asc, gt] : [desc, lt];
  const page = and(visibleTo(actor), cursor ? beyond(requests.seq, Number(cursor)) : undefined);
  const { found, last } = await withTenant(actor.tenantId, async (tx) =>
    selectPage(
      tx,
      and(page, await filterCondition(tx, filter), mine ? await waitingFor(tx, actor) : undefined),
      limit,
      view === 'summary',
      direction,
    ),
  );
  return {
    items: found.map(({ request }) => request),
    next_cursor: last ? String(last) : null,
  };
}

export async function countHeld(actor: Actor, mine = false): Promise<number> {
  const held = and(visibleTo(actor), eq(requests.status, 'held'));
  return withTenant(
    actor.tenantId,
    async (tx) => await tx.$count(requests, and(held, mine ? await waitingFor(tx, actor) : undefined)),
  );
}
