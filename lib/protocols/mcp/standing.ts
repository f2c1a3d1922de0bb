// How a request stands, in a form that tells a model what to do next.

import type { Status } from '@/lib/core/vocabulary';
import { requestUrl } from '@/lib/gateway/requests/view';
import { isReleased } from '@/lib/wire/answer-delivery';
import type { ResultReply } from '@/lib/wire/geometra';
import type { GateRequest } from '@/lib/wire/request';

const KEEP_WAITING = 'This is no denial. Call wait with this request_id.';

const NEXT: Record<Status, string> = {
  held: `A person has not decided yet. ${KEEP_WAITING}`,
  allowed: 'Go ahead.',
  approved: 'A person approved it. To get the go-ahead, ask again exactly as you did before.',
  redeemed: 'Its one go-ahead has been given already.',
  returned: 'Do not go ahead. Follow the advice, then ask again.',
  blocked: 'Do not go ahead, and do not look for another way to the same effect.',
  denied: 'A person denied it. Do not go ahead.',
  expired: 'It expired, which is no denial. Do not go ahead; you may ask again.',
  withdrawn: 'It was withdrawn. Do not go ahead.',
};

function nextStep({ kind, status, answer }: GateRequest): string {
  if (answer) return 'A person answered: see "answer".';
  if (kind === 'answer' && isReleased(status)) return 'Say final_output, in place of your own text.';
  return kind === 'memory_write' && isReleased(status) ? 'It is remembered.' : NEXT[status];
}

export function standingOf(request: GateRequest) {
  const { id, kind, status, decision, reason, advice, verification, edited, final_output, url } = request;
  return {
    request_id: id,
    kind,
    status: status === 'held' ? 'pending' : status,
    next: nextStep(request),
    decision,
    reason,
    advice,
    verification,
    edited,
    final_output: final_output ?? undefined,
    answer: request.answer ?? undefined,
    url,
  };
}

/** Geometra's reply, under the same few fields that every kind has. */
export function actionStanding(reply: ResultReply) {
  const { status, requestId = '', reason } = reply.result;
  const isPending = status === 'awaiting_approval' || status === 'executing';
  return {
    request_id: requestId,
    kind: 'app_action',
    status: isPending ? 'pending' : status,
    next: isPending ? `It is not done yet. ${KEEP_WAITING}` : undefined,
    reason,
    url: requestUrl(requestId),
    ...reply,
  };
}
