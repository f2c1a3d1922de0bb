import type { Receipt } from '@/lib/core/ledger/receipt';
import type { RequestRow } from '@/lib/db/schema/requests';
import { describeSurvey, surveyOf } from '@/lib/judges/tool-call/survey/sentences';
import { publicUrl } from '@/lib/runtime/settings';
import { finalOutputOf } from '@/lib/wire/answer-delivery';
import type { GateRequest, Loss } from '@/lib/wire/request';
import { pointingIntoWhole } from './held-spans';
import { placeOf } from './place';

type Shown = Omit<RequestRow, 'search'>;

const iso = (time: Date | null) => time?.toISOString() ?? null;

export const requestUrl = (id: string): string => `${publicUrl()}/requests/${id}`;

function reasonOf({ status, votes, verdict, decided_at }: Shown): string {
  if (status === 'expired' && verdict.status === 'held') {
    return decided_at
      ? 'The approval expired before it was used.'
      : 'Expired, nobody answered. This is not a denial.';
  }
  if (status === 'blocked') return verdict.reason;
  return votes.findLast((vote) => vote.reason)?.reason ?? verdict.reason;
}

/** An older hook reports them after the hold. A survey brings them along, and says nothing of an edit. */
function lossesOf({ losses, proposal, verdict, original_digest }: Shown): Loss[] | null {
  const survey = surveyOf(proposal);
  const isWanted = survey && verdict.decision !== 'ALLOW' && original_digest === null;
  return losses ?? (isWanted ? describeSurvey(survey) : null);
}

export function toWire(row: Shown, receipt: Receipt, agentName = row.context?.agent.name ?? ''): GateRequest {
  const { hold_seconds, approval_seconds, amounts, ...verdict } = row.verdict;
  const request = {
    id: row.id,
    kind: row.kind,
    ...verdict,
    findings:
      row.held_proposal && row.proposal
        ? pointingIntoWhole(verdict.findings, row.proposal, row.held_proposal)
        : verdict.findings,
    ...placeOf(row.verdict),
    status: row.status,
    origin: row.origin,
    reason: reasonOf(row),
    sentence: verdict.reason,
    proposal: row.held_proposal ?? row.proposal,
    original_proposal: row.original_proposal,
    edited: row.original_digest !== null,
    answer: row.status === 'approved' ? (row.votes.at(-1)?.answer ?? null) : null,
    digest: row.digest,
    agent: { id: row.agent_id, name: agentName },
    session_id: row.session_id,
    parent_id: row.parent_id,
    policy_version: row.policy_version,
    engine_version: row.engine_version,
    routing: row.routing,
    votes: row.votes.map(({ voter_id, ...vote }) => vote),
    voided_votes: row.voided_votes?.map(({ voter_id, ...vote }) => vote),
    withdrawn_for: row.withdrawn_for === 'terminal' ? undefined : (row.withdrawn_for ?? undefined),
    losses: lossesOf(row),
    outcome: row.outcome,
    created_at: row.created_at.toISOString(),
    expires_at: iso(row.expires_at),
    decided_at: iso(row.decided_at),
    received_at: iso(row.received_at),
    redeemed_at: iso(row.redeemed_at),
    agent_seen_at: iso(row.agent_seen_at),
    undone_at: iso(row.undone_at),
    handed_to_terminal: row.withdrawn_for === 'terminal',
    lifted: row.lifted,
    erased: row.erased_at !== null,
    receipt,
    url: requestUrl(row.id),
  };
  return { ...request, final_output: finalOutputOf(request) };
}
