import type { GateRequest } from '@/lib/wire/request';

type State =
  'WORKING' | 'COMPLETED' | 'FAILED' | 'CANCELED' | 'INPUT_REQUIRED' | 'REJECTED' | 'AUTH_REQUIRED';

function standingOf(request: GateRequest): [State, string] {
  const { id, kind, status, reason, advice, outcome } = request;
  switch (status) {
    case 'held':
      return ['AUTH_REQUIRED', `Waiting for a person: ${reason} ${request.url}`];
    case 'blocked':
    case 'returned':
      return ['REJECTED', [`Doorward ${status} this: ${reason}`, advice].filter(Boolean).join(' ')];
    case 'denied':
      return ['REJECTED', `A person denied this: ${reason}`];
    case 'expired':
      return ['REJECTED', 'The request expired.'];
    case 'withdrawn':
      return ['CANCELED', 'The request was withdrawn.'];
  }
  if (kind === 'app_action') {
    if (!outcome) return ['WORKING', 'The app has yet to report on this action.'];
    return [outcome.ok ? 'COMPLETED' : 'FAILED', outcome.summary ?? 'The app has reported on this action.'];
  }
  const approved = request.edited ? "Approved with an edit: use the artifact's proposal." : 'Approved.';
  if (kind === 'run' && status !== 'redeemed') {
    const start = `Start it with POST /v1/runs/${id}/start.`;
    return status === 'approved'
      ? ['INPUT_REQUIRED', `${approved} ${start}`]
      : ['COMPLETED', `Allowed. ${start}`];
  }
  if (status !== 'approved')
    return ['COMPLETED', status === 'allowed' ? 'Allowed.' : 'The approval is redeemed.'];
  return kind === 'tool_call'
    ? ['INPUT_REQUIRED', `${approved} Before acting, send {"redeem": PROPOSAL} on this task.`]
    : ['COMPLETED', approved];
}

/** A task is a view of its request, so it needs no store and is the same on every replica. */
export function taskOf(request: GateRequest) {
  const [state, text] = standingOf(request);
  const ids = { taskId: request.id, contextId: request.session_id ?? request.id };
  return {
    id: ids.taskId,
    contextId: ids.contextId,
    status: {
      state: `TASK_STATE_${state}`,
      message: {
        ...ids,
        messageId: `${request.id}:${request.status}`,
        role: 'ROLE_AGENT',
        parts: [{ text }],
      },
      timestamp: request.outcome?.at ?? request.redeemed_at ?? request.decided_at ?? request.created_at,
    },
    artifacts: [
      { artifactId: 'request', name: 'request', parts: [{ data: request, mediaType: 'application/json' }] },
    ],
  };
}
