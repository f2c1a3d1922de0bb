import { setImmediate } from 'node:timers/promises';
import { and, asc, eq, gt, gte, isNull, lt, ne, or, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { isProblem } from '@/lib/core/errors';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { agents } from '@/lib/db/schema/access';
import { ledgerEntries, ledgerPayloads } from '@/lib/db/schema/ledger';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { policyVersions } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { textOf } from '@/lib/engine';
import { withPayload } from '@/lib/ledger/erase';
import { exportLedger } from '@/lib/ledger/export';
import { signingKey } from '@/lib/ledger/signing';
import type { OversightReport, PeriodQuery } from '@/lib/wire/oversight';
import type { AgentRow } from '../access/modes';
import { eachRequest } from '../requests/each';
import { type Period, periodOf } from './period';

const PAGE = 200;
/** Of the self-approvals, and of the other votes. The counts are of all. */
const MOST_LISTED = 2000;
const LONGEST_ACTION = 300;

type ReportedVote = OversightReport['votes'][number];
type Ownership = (agent: AgentRow, time: number) => string | null;

/** Whose an agent was at a time, so that handing it over hides no self-approval. */
async function readOwnership(tx: Tx): Promise<Ownership> {
  const rows = await tx
    .select({ time: ledgerEntries.time, body: ledgerPayloads.body })
    .from(ledgerEntries)
    .innerJoin(ledgerPayloads, withPayload)
    .where(and(eq(ledgerEntries.event, 'agent.handed_over'), isNull(ledgerEntries.request_id)))
    .orderBy(asc(ledgerEntries.seq));
  const handovers = rows.map(({ time, body }) => ({
    at: time.getTime(),
    ...(JSON.parse(body ?? '{}') as { id: string; was: string | null }),
  }));
  return (agent, time) => {
    const next = handovers.find(({ id, at }) => id === agent.id && at > time);
    return next ? next.was : agent.owner_id;
  };
}

const mayHaveVotesIn = ({ start, end }: Period) =>
  and(
    ne(requests.status, 'allowed'),
    sql`(votes <> '[]' or voided_votes is not null)`,
    lt(requests.created_at, new Date(end)),
    or(isNull(requests.decided_at), gte(requests.decided_at, new Date(start))),
  );

const shortened = (text: string) =>
  text.length > LONGEST_ACTION ? `${text.slice(0, LONGEST_ACTION).toWellFormed()}…` : text;

function votesOn(request: RequestRow, agent: AgentRow, ownerAt: Ownership): ReportedVote[] {
  const { id, proposal, digest, status, verdict, votes, voided_votes } = request;
  return [...(voided_votes ?? []), ...votes].map((vote) => ({
    request_id: id,
    at: vote.at,
    name: vote.name,
    verdict: vote.verdict,
    agent: agent.name,
    action: proposal && vote.digest === digest ? shortened(textOf(proposal)) : null,
    sentence: vote.digest === digest ? verdict.reason : 'The request was edited after this vote.',
    status,
    own: vote.person_id !== null && vote.person_id === ownerAt(agent, Date.parse(vote.at)),
    voided: 'voided_at' in vote,
  }));
}

/** By the day of the vote, whenever its request came. A drill's agent has no row, which leaves drills out. */
async function* votesIn(tenantId: string, period: Period): AsyncGenerator<ReportedVote> {
  const ownerAt = await withTenant(tenantId, readOwnership);
  const all = await withTenant(tenantId, (tx) => tx.select().from(agents));
  const agentsById = new Map(all.map((agent) => [agent.id, agent]));
  for (let after = 0, before = -1; after > before; await setImmediate()) {
    before = after;
    const page: ReportedVote[] = [];
    await withTenant(tenantId, async (tx) => {
      for await (const request of eachRequest(
        tx,
        and(mayHaveVotesIn(period), gt(requests.seq, before)),
        PAGE,
      )) {
        const agent = agentsById.get(request.agent_id);
        if (agent) page.push(...votesOn(request, agent, ownerAt));
        after = request.seq;
      }
    });
    yield* page.filter(({ at }) => Date.parse(at) >= period.start && Date.parse(at) < period.end);
  }
}

async function* linesOf(pages: AsyncIterable<string>) {
  for await (const page of pages) yield* page.split('\n').slice(0, -1);
}

/** The whole chain, against the key that the server's secret gives, as `doorward verify` would check it. */
async function verifyWhole(tenantId: string): Promise<OversightReport['ledger']> {
  try {
    return await verifyLedger(linesOf(exportLedger(tenantId)), {
      publicKey: signingKey(tenantId, 1).publicKey,
    });
  } catch (error) {
    if (isProblem(error) && error.code === 'ledger_tampered') return { ok: false, reason: error.message };
    throw error;
  }
}

export async function readReport(actor: Actor, query: PeriodQuery): Promise<OversightReport> {
  requireScope(actor, 'read');
  const period = periodOf(query);
  const counts = { approvals: 0, denials: 0, self_approvals: 0 };
  const selfApprovals: ReportedVote[] = [];
  const others: ReportedVote[] = [];
  for await (const vote of votesIn(actor.tenantId, period)) {
    const isSelfApproval = vote.own && vote.verdict === 'approve';
    counts[vote.verdict === 'approve' ? 'approvals' : 'denials']++;
    if (isSelfApproval) counts.self_approvals++;
    const list = isSelfApproval ? selfApprovals : others;
    if (list.length < MOST_LISTED) list.push(vote);
  }
  const { version, author, note, created_at } = policyVersions;
  const published = await withTenant(actor.tenantId, (tx) =>
    tx
      .select({ version, author, note, created_at })
      .from(policyVersions)
      .where(and(gte(created_at, new Date(period.start)), lt(created_at, new Date(period.end))))
      .orderBy(asc(version)),
  );
  return {
    from: period.from,
    to: period.to,
    made_at: new Date().toISOString(),
    ...counts,
    votes: [...selfApprovals, ...others].sort((a, b) => a.at.localeCompare(b.at)),
    policy_changes: published.map(({ created_at, ...change }) => ({
      ...change,
      at: created_at.toISOString(),
    })),
    ledger: await verifyWhole(actor.tenantId),
  };
}
