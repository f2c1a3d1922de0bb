import type { JsonObject } from '@/lib/core/json';
import type { Status } from '@/lib/core/vocabulary';
import type { AnswerTrace, GatewayMode } from './answer-trace';
import type { Utterance } from './kinds/answer';
import type { Proposal } from './proposal';

interface Deliverable {
  proposal: Proposal | null;
  status: Status;
  edited: boolean;
  detail?: JsonObject | undefined;
}

export const isReleased = (status: Status): boolean => status === 'allowed' || status === 'approved';

/** The text that a proposal would put before the operator, if it has any. */
export function utteranceOf(proposal: Proposal | null): Utterance | undefined {
  if (proposal?.kind === 'answer') return proposal;
  return proposal?.kind === 'memory_write' ? proposal.answer : undefined;
}

// Fixed words, so that nothing of a withheld answer can reach the operator through its notice.
const NOTICES: Partial<Record<Status, string>> = {
  held: 'This answer is held until a person has reviewed it.',
  denied: 'A person reviewed this answer and did not release it.',
  expired: 'This answer was not released: it expired, and nobody answered.',
  withdrawn: 'This answer was withdrawn before it was released.',
};

/** The text as it reads once released. A person's own edit needs no lead-in. */
export function releasedTextOf(request: Omit<Deliverable, 'status'>): string | null {
  const text = utteranceOf(request.proposal)?.raw_output;
  if (text === undefined) return null;
  const leadIn = request.detail?.lead_in;
  return typeof leadIn === 'string' && leadIn && !request.edited ? `${leadIn}\n\n${text}` : text;
}

/** What may be shown to the operator now: the released text, or a notice in its place. */
export function finalOutputOf(request: Deliverable): string | null {
  if (!utteranceOf(request.proposal)) return null;
  if (isReleased(request.status)) return releasedTextOf(request);
  return NOTICES[request.status] ?? 'This answer was rejected, and is not delivered.';
}

/** The mode as things stand. It follows the status, since policy and people can stop what the judge would pass. */
export function modeOf(request: Deliverable): GatewayMode {
  if (!isReleased(request.status)) return 'hold_or_escalate';
  const judged = request.detail?.delivery_mode as AnswerTrace['delivery_mode'] | undefined;
  return request.edited ? 'pass_through' : (judged ?? 'pass_through');
}

/** Whether the operator gets anything other than what the agent sent. */
export const isChanged = (request: Deliverable): boolean =>
  modeOf(request) !== 'pass_through' || request.edited || request.detail?.secret_masked === true;

export const excerptOf = (text: string, length = 160): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
