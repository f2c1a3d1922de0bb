import type { Actor } from '@/lib/auth/actor';
import { conflict, type Problem } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import { isRedeemable, traitsOf } from '@/lib/wire/proposal';
import type { GateRequest, Outcome, OutcomeBody } from '@/lib/wire/request';
import { logMaskFor } from '../sessions/for-log';
import { actOnOwn, wrongStatus } from './act';
import { changeRequest } from './change';

/** Records how an action went, once. The same report again is no conflict. `detail` is masked already. */
export async function recordOutcome(
  write: Write,
  actorId: string,
  request: RequestRow,
  report: Omit<Outcome, 'at'>,
): Promise<RequestRow | Problem> {
  const { status, kind } = request;
  const wentAhead =
    status === 'allowed' || status === 'redeemed' || (status === 'approved' && !isRedeemable(kind));
  const wasHandedOver = request.withdrawn_for === 'terminal';
  if (!wentAhead && !wasHandedOver) return wrongStatus(request, 'redeemed');
  const ran = wasHandedOver ? (report.ran ?? true) : undefined;
  // A subagent's prompt may be answered after the turn has ended.
  const ranAfterAll = request.outcome?.ran === false && ran;
  if (request.outcome && !ranAfterAll) {
    const isSame = request.outcome.ok === report.ok && request.outcome.exit_code === report.exit_code;
    return isSame ? request : conflict('outcome_recorded', 'A different outcome is already recorded.');
  }
  if (request.erased_at) return conflict('erased', 'This request has been erased.');
  const mask = await logMaskFor(write, request);
  const outcome = {
    ...report,
    ran,
    summary: report.summary && mask(report.summary),
    files: report.files && { ...report.files, paths: report.files.paths.map(mask) },
    at: write.now.toISOString(),
  };
  return changeRequest(write, request, {
    event: 'request.outcome',
    actorId,
    set: { outcome },
    payload: { outcome },
  });
}

export function reportOutcome(actor: Actor, id: string, body: OutcomeBody): Promise<GateRequest> {
  return actOnOwn(actor, id, async (write, request) =>
    traitsOf(request.kind).redeemer === 'app'
      ? conflict('not_the_app', 'Only the app reports how an app action went.')
      : recordOutcome(write, actor.id, request, body),
  );
}
