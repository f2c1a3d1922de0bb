import { messageOf } from '@/lib/core/errors';
import type { GateRequest } from '@/lib/wire/request';

export type RefusalCode =
  'blocked' | 'returned' | 'held' | 'denied' | 'expired' | 'withdrawn' | 'already_ran' | 'unusable_edit';

const LEADS: Record<RefusalCode, string> = {
  blocked: 'Doorward blocked this call, and it did not run.',
  returned: 'Doorward returned this call, and it did not run.',
  held: 'This call is pending: it waits for a person, and has not run.',
  denied: 'A person denied this call, and it did not run.',
  expired: 'The request for this call expired, and it did not run.',
  withdrawn: 'The request for this call was withdrawn, and it did not run.',
  already_ran: 'This call has already run once, and was not run again.',
  unusable_edit: 'A person edited this call into one that this tool cannot make, and it did not run.',
};

/** The gateway's answer was not "go ahead". The message is written for the model. */
export class NotAllowedError extends Error {
  override readonly name = 'NotAllowedError';

  constructor(
    readonly code: RefusalCode,
    readonly request: GateRequest,
  ) {
    const lead = request.kind === 'question' ? `This question has no answer: it is ${code}.` : LEADS[code];
    super([lead, ...particulars(code, request)].filter(Boolean).join(' '));
  }
}

function particulars(code: RefusalCode, request: GateRequest): (string | undefined)[] {
  const reason = `Reason: ${request.reason}`;
  switch (code) {
    case 'blocked':
    case 'returned':
      return [reason, request.advice, ...(request.verification?.requirements ?? [])];
    case 'denied':
      return [reason];
    case 'held':
      return [reason, `Request ${request.id}: ${request.url}`];
    default:
      return [];
  }
}

/** Why a request that is neither allowed nor approved stops its call. */
export function refusalOf(request: GateRequest): NotAllowedError | undefined {
  if (request.status === 'redeemed' || request.outcome) return new NotAllowedError('already_ran', request);
  if (request.status === 'allowed' || request.status === 'approved') return undefined;
  return new NotAllowedError(request.status, request);
}

/** What to tell the model about any failure to get a go-ahead. */
export const whyNotRun = (error: unknown): string =>
  error instanceof NotAllowedError ? error.message : `This call did not run. ${messageOf(error)}`;
