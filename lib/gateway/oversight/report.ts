import { setImmediate } from 'node:timers/promises';
import { and, asc, eq, gt, gte, isNull, lt, ne, or, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { isProblem } from '@/lib/core/errors';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { agents } from '@/lib/db/schema/access';
import { ledgerEntries, ledgerPayloads } from '@/lib/db/schema/ledger';
import { requests } from '@/lib/db/schema/requests';
import { policyVersions } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { textOf } from '@/lib/engine';
import { withPayload } from '@/lib/ledger/erase';
import { exportLedger } from '@/lib/ledger/export';
import { signingKey } from '@/lib/ledger/signing';
import type { OversightReport, PeriodQuery } from '@/lib/wire/oversight';
import { type Period, periodOf } from './period';

const PAGE = 200;
/** Of the self-approvals, and of the other votes. The counts are of all. */
const MOST_LISTED = 2000;
const LONGEST_ACTION = 300;

type ReportedVote = OversightReport['votes'][number];

/** Whose an agent was at a time, so that handing it over hides no self-approval. */
async function readOwnership(tx: Tx) {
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
  return (agent: { id: string; owner_id: string | null }, time: number) => {
    const next = handovers.find(({ id, at }) => id === agent.id && at > time);
    return next ? next.was : agent.owner_id;
  };
}

function readVoted(tx: Tx, { start, end }: Period, after: number) {
  const { id, seq, proposal, digest, verdict, status, votes, voided_votes } = requests;
  const agent = { id: agents.id, name: agents.name, owner_id: agents.owner_id };
  return tx
    .select({ id, seq, proposal, digest, verdict, status, votes, voided_votes, agent })
    .from(requests)
    .innerJoin(agents, eq(agents.id, requests.agent_id))
    .where(
      and(
        gt(seq, after),
        ne(status, 'allowed'),
        sql`(votes <> '[]' or voided_votes is not null)`,
        lt(requests.created_at, new Date(end)),
        or(isNull(requests.decided_at), gte(requests.decided_at, new Date(start))),
      ),
    )
    .orderBy(asc(seq))
    .limit(PAGE);
}

const shortened = (text: string) =>
  text.length > LONGEST_ACTION ? `${text.slice(0, LONGEST_ACTION).toWellFormed()}…` : text;

/** By the day of the vote, whenever its request came. */
async function* votesIn(tenantId: string, period: Period): AsyncGenerator<ReportedVote> {
  const ownerAt = await withTenant(tenantId, readOwnership);
  for (let after: number | undefined = 0; after !== undefined; await setImmediate()) {
    const from: number = after;
    const rows = await withTenant(tenantId, (tx) => readVoted(tx, period, from));
    for (const { id, proposal, agent, status, digest, ...row } of rows) {
      for (const vote of [...(row.voided_votes ?? []), ...row.votes]) {
        const time = Date.parse(vote.at);
        if (time < period.start || time >= period.end) continue;
        const isOfEarlierForm = vote.digest !== digest;
        yield {
          request_id: id,
          at: vote.at,
          name: vote.name,
          verdict: vote.verdict,
          agent: agent.name,
          action: proposal && !isOfEarlierForm ? shortened(textOf(proposal)) : null,
          sentence: isOfEarlierForm ? 'The request was edited after this vote.' : row.verdict.reason,
          status,
          own: vote.person_id !== null && vote.person_id === ownerAt(agent, time),
          voided: 'voided_at' in vote,
        };
      }
    }
    after = rows.at(-1)?.seq;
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
