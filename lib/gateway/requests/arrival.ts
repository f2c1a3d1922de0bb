import { randomUUID } from 'node:crypto';
import { conflict, type Problem } from '@/lib/core/errors';
import { secondsAfter } from '@/lib/core/time';
import type { Origin, Status } from '@/lib/core/vocabulary';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import type { Finding } from '@/lib/wire/finding';
import { isRedeemable } from '@/lib/wire/proposal';
import { countUses, withGrants } from '../grants/use';
import { handlerOf } from '../kinds';
import type { Case } from '../kinds/handler';
import { routingFor } from '../routing/route';
import { readsOf, stretchOf } from '../sessions/follow';
import { changeRequest, currentRequest, markReceived, publishChange } from './change';
import { confirm, type Judged, judgedColumns } from './judging';
import { Precedents } from './precedents';
import type { Attempt } from './tallies';

/** A judged proposal, waiting for the writer. */
export interface Arrival {
  actorId: string;
  subject: Case;
  attempt: Attempt;
  judged: Judged;
  policyVersion: number;
  origin: Origin;
  keyHash?: string;
  traceparent?: string;
  /** Why the gateway itself asks. It stands in for the session's rules, and no agent can send it. */
  finding?: Finding;
  /** For a record of something that is over already: when it was, and how it went. */
  past?: { at: Date; status?: Status; reported?: object };
}

/** The policy changed while the proposal was being judged. */
export type Stale = { policyVersion: number };
export type Recorded = { request: RequestRow; isNew: boolean };

function rowFor(
  write: Write,
  { subject, attempt, origin, policyVersion, past, traceparent }: Arrival,
  judged: Judged,
): RequestRow {
  const { verdict, proposal } = judged;
  // Nobody can approve the past.
  const status = past
    ? (past.status ?? (verdict.status === 'held' ? 'blocked' : verdict.status))
    : verdict.status;
  const isHeld = status === 'held';
  const row: RequestRow = {
    id: randomUUID(),
    tenant_id: write.tenantId,
    seq: 0,
    last_seq: 0,
    kind: proposal.kind,
    redeemable: isRedeemable(proposal.kind),
    status,
    origin,
    ...attempt,
    parent_id: proposal.parent_id ?? null,
    original_digest: null,
    redeem_key: null,
    traceparent: traceparent ?? null,
    ...judgedColumns(judged, policyVersion),
    held_proposal: (isHeld && judged.whileHeld) || null,
    original_proposal: null,
    routing: null,
    votes: [],
    first_decision: null,
    first_rule_ids: null,
    voided_votes: null,
    withdrawn_for: null,
    losses: null,
    outcome: null,
    lifted: false,
    created_at: past?.at ?? write.now,
    expires_at: isHeld ? secondsAfter(write.now, verdict.hold_seconds) : null,
    decided_at: null,
    received_at: null,
    redeemed_at: null,
    agent_seen_at: isHeld ? write.now : null,
    undone_at: null,
    erased_at: null,
  };
  if (isHeld) row.routing = routingFor(subject.policy, row);
  return row;
}

async function insert(write: Write, { actorId, subject, past }: Arrival, row: RequestRow): Promise<void> {
  const { kind, status, origin, agent_id, digest, proposal, verdict, policy_version, engine_version } = row;
  const event = 'request.submitted';
  const payload = {
    kind,
    status,
    origin,
    agent_id,
    digest,
    proposal,
    verdict,
    policy_version,
    engine_version,
    past,
  };
  row.seq = row.last_seq = write.append({ event, actorId, requestId: row.id, payload });
  write.insertLater(requests, row);
  await publishChange(write, { event, actorId, before: null, after: row, raw: subject.proposal });
}

const isSameAttempt = (earlier: RequestRow, attempt: Attempt) =>
  earlier.origin === 'live' &&
  earlier.agent_id === attempt.agent_id &&
  earlier.session_id === attempt.session_id &&
  (earlier.digest === attempt.digest || earlier.original_digest === attempt.digest);

const stillAnswers = (earlier: RequestRow, now: Date) =>
  ['held', 'approved', 'denied'].includes(earlier.status) &&
  !earlier.lifted &&
  !earlier.erased_at &&
  (earlier.expires_at ?? now) > now;

async function revisit(write: Write, { actorId }: Arrival, id: string): Promise<Recorded> {
  await write.flush();
  const request = await currentRequest(write, id);
  if (!request) throw new Error('A request that was just found is gone.');
  return { request: await markReceived(write, actorId, request), isNew: false };
}

/** There is no call to say that checks were done: the retry is what says so. */
async function completeVerifications(
  write: Write,
  { actorId }: Arrival,
  earlier: RequestRow[],
  retry: RequestRow,
) {
  for (const request of earlier) {
    if (request.status !== 'returned' || request.decided_at) continue;
    await write.flush();
    const event = request.verdict.verification ? 'request.verified' : 'request.retried';
    const step = { event, actorId, set: { decided_at: write.now }, payload: { retry_id: retry.id } };
    Object.assign(request, await changeRequest(write, request, step));
  }
}

async function recordOne(
  write: Write,
  arrival: Arrival,
  known: Precedents,
): Promise<Recorded | Stale | Problem> {
  const { subject, attempt, keyHash, origin } = arrival;
  const repeated = keyHash && known.byKey.get(keyHash);
  if (repeated) {
    if (repeated.digest === attempt.digest) return revisit(write, arrival, repeated.request_id);
    return conflict(
      'idempotency_key_reused',
      'This Idempotency-Key was already used for a different action.',
    );
  }
  if (arrival.policyVersion !== write.tenant.policy_version)
    return { policyVersion: write.tenant.policy_version };

  const sessions = arrival.finding ? undefined : known.sessions;
  const judged = await confirm(write, subject, attempt, arrival.judged, sessions);
  const asJudged = rowFor(write, arrival, judged);
  const granted = arrival.finding ? undefined : await withGrants(write, subject.policy, asJudged, judged);
  const row = granted ? rowFor(write, arrival, granted) : asJudged;
  const earlier =
    origin === 'live' ? known.joinable.filter((request) => isSameAttempt(request, attempt)) : [];
  for (const open of earlier) {
    if (!row.enforced || !stillAnswers(open, write.now)) continue;
    // A grant answers what is still waiting. It does not undo a denial, or double an approval.
    if (granted && open.status === 'held') continue;
    if ((await handlerOf(row.kind).joins?.(write, open, row)) === false) continue;
    known.remember(arrival, open.id);
    return revisit(write, arrival, open.id);
  }

  await insert(write, arrival, row);
  await countUses(write, row);
  await known.sessions.add(stretchOf(row), readsOf(row, arrival.judged.reads));
  await completeVerifications(write, arrival, earlier, row);
  known.remember(arrival, row.id);
  if (row.status === 'held' || row.status === 'returned') known.joinable.push({ ...row });
  return { request: row, isNew: true };
}

/** Records a batch of arrivals, with the same few queries however many they are. */
export async function recordArrivals(write: Write, arrivals: Arrival[]) {
  const known = await Precedents.fetch(write, arrivals);
  const results = [];
  for (const arrival of arrivals) results.push(await recordOne(write, arrival, known));
  return results;
}
