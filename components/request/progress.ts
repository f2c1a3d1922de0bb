// A request's life in words: who decided, whether the agent heard, and what came of it.
import type { Tone } from '@/components/ui/words';
import type { GateRequest, Vote } from '@/lib/wire/request';

export interface Step {
  label: string;
  tone: Tone;
  at?: string | null;
  /** It has not happened yet. */
  pending?: boolean;
  note?: string;
}

/** The approvals that count: an edit clears the earlier ones. */
export const approvalsOf = ({ votes, digest }: GateRequest): Vote[] =>
  votes.filter((vote) => vote.verdict === 'approve' && vote.digest === digest);

export const quorumOf = ({ routing }: GateRequest) => routing?.quorum ?? 1;

const isApproved = (request: GateRequest) =>
  request.status === 'approved' ||
  (request.decided_at !== null && approvalsOf(request).length >= quorumOf(request));

const WITHDRAWALS = {
  revoked: "Withdrawn, the agent's last key was revoked",
  erased: 'Withdrawn when it was erased',
};

const names = new Intl.ListFormat('en');

/** How the request stands, in a few words. */
export function standingOf(request: GateRequest): string {
  const approvers = names.format(approvalsOf(request).map(({ name }) => name));
  const approved = approvers
    ? `${request.edited ? 'Edited and approved' : 'Approved'} by ${approvers}`
    : undefined;
  const denier = request.votes.findLast(({ verdict }) => verdict === 'deny')?.name;
  switch (request.status) {
    case 'held':
      return 'Waiting for a person';
    case 'approved':
      return approved ?? 'Approved';
    case 'redeemed':
      return approved ?? 'Allowed by policy';
    case 'denied':
      return denier ? `Denied by ${denier}` : 'Denied';
    case 'expired':
      if (request.kind === 'app_action' && (isApproved(request) || request.decision === 'ALLOW')) {
        return 'Expired, the app never claimed it';
      }
      if (isApproved(request)) return 'Expired, approved but never used';
      return approved ? 'Expired, too few people approved' : 'Expired, nobody answered';
    case 'withdrawn':
      if (request.handed_to_terminal) return 'Left to the terminal';
      return request.withdrawn_for ? WITHDRAWALS[request.withdrawn_for] : 'Withdrawn by the agent';
    case 'blocked':
      return 'Blocked by policy';
    case 'returned':
      return request.decision === 'REPLAN' ? 'Returned for a new plan' : 'Returned to verify first';
    case 'allowed':
      return request.enforced || request.decision === 'ALLOW'
        ? 'Allowed by policy'
        : `Let through in ${request.mode} mode`;
  }
}

/** Whether the decision reached whoever acts on it: the agent, or for an app action, the app. */
function receiptSteps(request: GateRequest): Step[] {
  const { kind, status, received_at, redeemed_at } = request;
  if (request.origin !== 'live') return [];
  if (kind === 'app_action' && status !== 'denied') {
    if (redeemed_at) return [{ label: 'Claimed by the app', tone: 'ok', at: redeemed_at }];
    const unclaimed = status === 'approved' || status === 'allowed';
    return unclaimed ? [{ label: 'Not claimed by the app yet', tone: 'warn', pending: true }] : [];
  }
  if (status !== 'denied' && !isApproved(request)) return [];
  const heard = received_at ?? redeemed_at;
  if (heard) return [{ label: 'Received by the agent', tone: 'ok', at: heard }];
  return [{ label: 'Not received yet', tone: 'warn', pending: true }];
}

function outcomeSteps({ status, outcome }: GateRequest): Step[] {
  if (!outcome)
    return status === 'redeemed'
      ? [{ label: 'No outcome reported yet', tone: 'neutral', pending: true }]
      : [];
  const { ok, ran, exit_code, summary, at } = outcome;
  if (ran === false) return [{ label: 'Did not run', tone: 'neutral', at, note: summary }];
  const exit = exit_code === undefined ? '' : `, exit ${exit_code}`;
  return [{ label: `${ok ? 'Succeeded' : 'Failed'}${exit}`, tone: ok ? 'ok' : 'danger', at, note: summary }];
}

/** What followed the decision. */
export const deliveryOf = (request: GateRequest): Step[] => [
  ...receiptSteps(request),
  ...outcomeSteps(request),
];

function voteStep(vote: Vote, request: GateRequest): Step {
  const { verdict, name, digest, reason: note, at } = vote;
  if (verdict === 'deny') return { label: `${name} denied`, tone: 'danger', at, note };
  if (approvalsOf(request).includes(vote)) return { label: `${name} approved`, tone: 'ok', at, note };
  const what = digest === request.digest ? '' : ' an earlier version';
  return { label: `${name} approved${what}, which no longer counts`, tone: 'neutral', at, note };
}

export function timelineOf(request: GateRequest): Step[] {
  const { status, votes, agent, created_at, expires_at, decided_at, redeemed_at } = request;
  const steps: Step[] = [
    { label: `${agent.name} proposed it`, tone: 'neutral', at: created_at },
    ...[...(request.voided_votes ?? []), ...votes]
      .sort((a, b) => a.at.localeCompare(b.at))
      .map((vote) => voteStep(vote, request)),
  ];
  if (status === 'allowed')
    steps.push({ label: standingOf(request), tone: 'neutral', at: decided_at ?? created_at });
  steps.push(...receiptSteps(request));
  if (redeemed_at && request.kind !== 'app_action')
    steps.push({ label: 'Redeemed, once', tone: 'ok', at: redeemed_at });
  if (request.lifted) steps.push({ label: 'The denial was lifted', tone: 'neutral' });
  if (status === 'held') steps.push({ label: standingOf(request), tone: 'warn', pending: true });
  else if (status === 'expired') steps.push({ label: standingOf(request), tone: 'neutral', at: expires_at });
  else if (['withdrawn', 'blocked', 'returned'].includes(status)) {
    const at = status === 'withdrawn' ? null : (decided_at ?? created_at);
    steps.push({ label: standingOf(request), tone: status === 'blocked' ? 'danger' : 'neutral', at });
  }
  steps.push(...outcomeSteps(request));
  if (request.undone_at)
    steps.push({ label: 'Its changes to files were undone', tone: 'neutral', at: request.undone_at });
  return steps;
}
