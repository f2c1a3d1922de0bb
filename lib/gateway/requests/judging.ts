import { isDeepStrictEqual } from 'node:util';
import { strictestMode } from '@/lib/core/vocabulary';
import type { RequestRow } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { ENGINE_VERSION } from '@/lib/engine';
import { localPolicyOf } from '@/lib/engine/findings';
import type { Need } from '@/lib/engine/types';
import { isWatched } from '@/lib/judges/session';
import { namedOnlyIfQuoted } from '@/lib/judges/session/reads';
import type { Write } from '@/lib/ledger/writer';
import { askForClaims, askReviewer, askSensor } from '@/lib/models';
import { windowOf } from '@/lib/policy/rules/totals';
import { dataDir } from '@/lib/runtime/settings';
import type { Finding } from '@/lib/wire/finding';
import type { Source } from '@/lib/wire/kinds/run';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { firstFacts, handlerOf } from '../kinds';
import type { Case } from '../kinds/handler';
import { policyAt } from '../policy/stored-policy';
import { withGovernance, withReads, withSession } from '../sessions/context';
import type { KnownSessions } from '../sessions/facts';
import { evaluate, evaluateArrival, prepare } from '../side-thread';
import { searchVector, wordsAside } from './search';
import { standingOf } from './standing';
import { type Attempt, readCounters } from './tallies';
import { readTotals } from './totals';

export interface Judged {
  /** Masked and without file content. */
  proposal: Proposal;
  whileHeld?: Proposal;
  context: Context;
  verdict: Verdict;
  /** The sources that a tool call would read. */
  reads?: Source[];
  /** What a search finds it by. */
  words: string;
}

type Standing = Pick<Context, 'mode' | 'paused'>;

async function supply(need: Need, { tenantId, policy }: Case, attempt: Attempt, judged: Judged) {
  switch (need) {
    case 'totals':
      return {
        totals: await withTenant(tenantId, (tx) => readTotals(tx, attempt.agent_id, judged.verdict.amounts)),
      };
    case 'counters':
      return { counters: await withTenant(tenantId, (tx) => readCounters(tx, attempt)) };
    case 'sensor':
      return { sensor: await askSensor(judged.proposal, policy, judged.context) };
    case 'review':
      return { review: await askReviewer(judged.proposal, policy, judged.context, judged.verdict) };
    case 'claims':
      return { claims_review: await askForClaims(judged.proposal, policy) };
  }
}

async function openingContext(
  subject: Case,
  { mode, paused }: Standing,
  finding?: Finding,
): Promise<Context> {
  const { id, name } = subject.agent;
  const context: Context = { now: new Date().toISOString(), agent: { id, name }, mode };
  if (paused) context.paused = true;
  if (subject.proposal.kind === 'tool_call') context.guard_paths = [dataDir()];
  const facts = await firstFacts(subject);
  if (facts) context.facts = facts;
  return finding ? { ...context, added_findings: [finding] } : withSession(context, subject);
}

interface Options {
  askModels?: boolean;
  finding?: Finding;
}

/** Judges a raw proposal. It comes before the lock, because it may wait on a model. */
export async function judge(
  subject: Case,
  standing: Standing,
  attempt: Attempt,
  { askModels = true, finding }: Options = {},
) {
  const prepared = await prepare(
    subject.tenantId,
    subject.proposal,
    subject.policy,
    await openingContext(subject, standing, finding),
  );
  const supplied = new Set<Need>(askModels ? [] : ['sensor', 'review', 'claims']);
  for (let context = prepared.context; ; ) {
    const { verdict, needs, reads, words } = await evaluateArrival(
      subject.tenantId,
      prepared.proposal,
      subject.policy,
      context,
    );
    const judged: Judged = { ...prepared, context, verdict, reads, words };
    if (!needs || supplied.has(needs)) return judged;
    supplied.add(needs);
    context = { ...context, ...(await supply(needs, subject, attempt, judged)) };
  }
}

/** Reads again what the verdict took from the database, now that nothing else can change it. */
async function freshContext(
  write: Write,
  subject: Case,
  attempt: Attempt,
  context: Context,
): Promise<Context> {
  const { facts } = handlerOf(subject.proposal.kind);
  if (!facts && !context.totals && !context.counters) return context;
  await write.flush();
  const fresh = { ...context };
  if (facts) fresh.facts = await facts(write.tx, subject, context.facts);
  if (context.totals) fresh.totals = await readTotals(write.tx, attempt.agent_id, context.totals);
  if (context.counters) fresh.counters = await readCounters(write.tx, attempt);
  return fresh;
}

/** Under the lock: twenty refunds sent at once must not each see the same total. */
export async function confirm(
  write: Write,
  subject: Case,
  attempt: Attempt,
  judged: Judged,
  sessions?: KnownSessions,
): Promise<Judged> {
  const fresh = await freshContext(write, subject, attempt, judged.context);
  const context = sessions ? await withReads(fresh, subject, sessions) : fresh;
  const { session } = context;
  const matters = isWatched(session, subject.policy) || session?.refused;
  const isSame = isDeepStrictEqual(matters ? context : fresh, judged.context);
  const { verdict } = isSame ? judged : await evaluate(write, judged.proposal, subject.policy, context);
  if (!session) return { ...judged, context, verdict };
  const read = namedOnlyIfQuoted(session.read, verdict.findings);
  return { ...judged, context: { ...context, session: { ...session, read } }, verdict };
}

/** The columns that hold a verdict and all that it takes to reach it again. */
function verdictColumns({ context, verdict }: Pick<Judged, 'context' | 'verdict'>, policyVersion: number) {
  const objections = verdict.findings.filter((finding) => finding.decision !== 'ALLOW');
  return {
    context,
    verdict,
    policy_version: policyVersion,
    engine_version: ENGINE_VERSION,
    decision: verdict.decision,
    enforced: verdict.enforced,
    rule_ids: [...new Set(objections.map((finding) => finding.rule_id))],
  };
}

export function judgedColumns(judged: Judged, policyVersion: number) {
  return {
    ...verdictColumns(judged, policyVersion),
    proposal: judged.proposal,
    search: searchVector(
      judged.words,
      judged.verdict,
      wordsAside(judged.context.agent.name, judged.proposal.goal),
    ),
  };
}

/**
 * A stored request under today's policy and facts, and the stricter of its mode then and now. Model replies stand
 * as they were stored.
 */
export async function judgeAgain(write: Write, request: RequestRow, pause: Pick<Context, 'paused'> = {}) {
  const { proposal, context: stored } = request;
  if (!proposal || !stored) throw new Error('An erased request cannot be judged.');
  const version = write.tenant.policy_version;
  const policy = await policyAt(write.tenantId, version, write.tx);
  const subject = { tenantId: write.tenantId, agent: stored.agent, policy, proposal, requestId: request.id };
  const now = write.now.toISOString();
  const standing = await standingOf(write, request);
  const mode = strictestMode([stored.mode, request.verdict.mode, standing.mode]);
  const governed = await withGovernance({ ...stored, ...pause, mode, now }, subject, write.tx);
  let context = await freshContext(write, subject, request, governed);
  // Only an `if` reads the clock. A huge command must not be read again, under the lock, for nothing.
  const isUnchanged =
    proposal.kind === 'tool_call' &&
    !policy.rules
      .concat(localPolicyOf(proposal, policy)?.rules ?? [])
      .some((rule) => rule.if?.includes('now')) &&
    request.policy_version === version &&
    request.engine_version === ENGINE_VERSION &&
    isDeepStrictEqual(context, { ...stored, now });
  let evaluation: Awaited<ReturnType<typeof evaluate>> = isUnchanged
    ? { verdict: request.verdict, words: '', now }
    : await evaluate(write, proposal, policy, context);
  // Today's policy may keep a total that the one of the time did not.
  const { amounts = {} } = evaluation.verdict;
  const isUnread = (key: string) => windowOf(key) && context.totals?.[key] === undefined;
  if (evaluation.needs === 'totals' || Object.keys(amounts).some(isUnread)) {
    context = { ...context, totals: await readTotals(write.tx, request.agent_id, amounts) };
    evaluation = await evaluate(write, proposal, policy, context);
  }
  const judged = {
    proposal,
    context: { ...context, now: evaluation.now },
    verdict: evaluation.verdict,
    words: evaluation.words,
  };
  return { policy, standing, columns: judgedColumns(judged, version) };
}
