import { type Actor, isMember, requireScope } from '@/lib/auth/actor';
import { badInput, conflict, isProblem, type Problem } from '@/lib/core/errors';
import type { RequestRow, StoredVote } from '@/lib/db/schema/requests';
import { SYSTEM, type Write } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import type { DecisionBody, GateRequest } from '@/lib/wire/request';
import { handlerOf } from '../kinds';
import { awaitsOthers, refusalToDecide } from '../routing/deciders';
import { routingFor } from '../routing/route';
import { actOn, wrongStatus } from './act';
import { changeRequest } from './change';
import { applyEdit, judgeEdit } from './edit';
import { answerGiven } from './given-answer';
import { judgeAgain } from './judging';
import { findRequest } from './read';
import { storeVerdict } from './recheck';
import { wordsAside } from './search';
import { withdrawRevoked } from './withdraw';

type Ballot = Pick<DecisionBody, 'verdict' | 'digest' | 'reason' | 'answer'>;

function castVote(write: Write, actor: Actor, request: RequestRow, ballot: Ballot): Promise<RequestRow> {
  const vote: StoredVote = {
    verdict: ballot.verdict,
    actor_id: actor.id,
    person_id: actor.personId,
    voter_id: actor.voterId,
    name: actor.name,
    digest: request.digest,
    reason: ballot.reason?.trim() ? maskText(ballot.reason.trim()) : undefined,
    answer: ballot.answer,
    at: write.now.toISOString(),
  };
  const votes = [
    ...request.votes.filter((each) => ballot.verdict === 'deny' || each.voter_id !== actor.voterId),
    vote,
  ];
  const quorum = request.routing?.quorum ?? 1;
  const status = vote.verdict === 'deny' ? 'denied' : votes.length >= quorum ? 'approved' : 'held';
  const { verdict, person_id, name, reason, answer } = vote;
  return changeRequest(write, request, {
    event: status === 'held' ? 'request.voted' : `request.${status}`,
    actorId: actor.id,
    set: {
      status,
      votes,
      routing: request.routing,
      decided_at: status === 'held' ? null : write.now,
      search: wordsAside(name, reason) || request.search,
    },
    payload: {
      verdict,
      person_id,
      name,
      reason,
      answer,
      shown_digest: ballot.digest,
      via: actor.via,
      quorum,
    },
  });
}

async function approve(
  write: Write,
  actor: Actor,
  request: RequestRow,
  ballot: Ballot,
): Promise<RequestRow | Problem> {
  if (request.votes.some((vote) => vote.voter_id === actor.voterId) && awaitsOthers(request)) {
    return conflict('already_voted', 'You have approved this already. It needs another person.');
  }
  const { policy, columns, standing } = await judgeAgain(write, request);
  // It was still on its way in when its agent's last key went.
  if (standing.isRevoked) return wrongStatus(await withdrawRevoked(write, SYSTEM, request), 'held');
  if (columns.verdict.status === 'blocked') {
    return storeVerdict(write, actor.id, request, { ...columns, status: 'blocked' });
  }
  const refusal = handlerOf(request.kind).refuseApproval?.(request, { ...request, ...columns });
  if (refusal) {
    await storeVerdict(write, actor.id, request, { ...columns, votes: [] });
    return refusal;
  }
  // A quorum that was raised while the request waited applies to it.
  const today = routingFor(policy, request);
  const routing = today && today.quorum > (request.routing?.quorum ?? 1) ? today : request.routing;
  // An edit or a new policy can route it to other people. It then stays held, for them.
  const routed = { ...request, routing };
  const isRerouted = routing !== request.routing || request.original_digest !== null;
  const notTheirs = isRerouted ? await refusalToDecide(write, actor, routed, 'approve') : undefined;
  return notTheirs ?? castVote(write, actor, routed, ballot);
}

/** A person's vote on exactly what they were shown. One denial ends it; approvals count toward the quorum. */
export async function decide(actor: Actor, id: string, body: DecisionBody): Promise<GateRequest> {
  requireScope(actor, 'approve', 'member');
  if (body.edit && body.verdict === 'deny') throw badInput('edit: only an approval can carry an edit');
  // An edit is judged before the lock, and its refusal must tell a member nothing of a colleague's request.
  if (body.edit && isMember(actor)) await findRequest(actor, id);
  if (body.answer && body.verdict === 'deny') throw badInput('answer: only an approval can carry an answer');
  const edit = body.edit && (await judgeEdit(actor, id, body.edit));

  return actOn(actor, id, async (write, request) => {
    if (request.status !== 'held') return wrongStatus(request, 'held');
    if (request.digest !== body.digest) {
      return conflict(
        'digest_mismatch',
        "The digest is not this request's: what you saw is not what would run.",
      );
    }
    const refusal = await refusalToDecide(write, actor, request, body.verdict);
    if (refusal) return refusal;
    if (body.verdict === 'deny') return castVote(write, actor, request, body);
    const answer = answerGiven(request, body);
    if (isProblem(answer)) return answer;
    const subject = edit ? await applyEdit(write, actor, request, edit) : request;
    return isProblem(subject) ? subject : approve(write, actor, subject, { ...body, answer });
  });
}

/** Denying needs no close reading, so many can go at once. Nothing approves many at once. */
export async function denyMany(actor: Actor, ids: string[], reason?: string) {
  requireScope(actor, 'approve', 'member');
  const results = await Promise.allSettled(
    ids.map((id) =>
      actOn(actor, id, async (write, request) => {
        if (request.status !== 'held') return wrongStatus(request, 'held');
        const ballot = { verdict: 'deny', digest: request.digest, reason } as const;
        return (
          (await refusalToDecide(write, actor, request, 'deny')) ?? castVote(write, actor, request, ballot)
        );
      }),
    ),
  );
  const denied: string[] = [];
  const skipped: { id: string; code: string; detail: string }[] = [];
  for (const [index, result] of results.entries()) {
    if (result.status === 'fulfilled') denied.push(result.value.id);
    else if (!isProblem(result.reason)) throw result.reason;
    else skipped.push({ id: String(ids[index]), code: result.reason.code, detail: result.reason.message });
  }
  return { denied, skipped };
}
