import type { Json } from '@/lib/core/json';
import type { ActionRow } from '@/lib/db/schema/apps';
import type { RequestRow } from '@/lib/db/schema/requests';
import { storedDetail } from '@/lib/judges/stored';
import type { Check } from '@/lib/wire/frames';
import type { ResultStatus } from '@/lib/wire/geometra';

/** An app action's `outcome.detail`. */
export type ReportDetail = { output?: Json; output_fault?: string; postconditions?: Check[] };

const FRAME_REFUSALS = ['no_frame', 'stale_frame', 'not_found', 'disabled'] as const;

export const detailOf = ({ verdict }: Pick<RequestRow, 'verdict'>) =>
  storedDetail('app_action', verdict) ?? {};
export const reportOf = ({ outcome }: Pick<RequestRow, 'outcome'>) => (outcome?.detail ?? {}) as ReportDetail;

export const actionOf = ({ proposal }: Pick<RequestRow, 'proposal'>) =>
  proposal?.kind === 'app_action' ? proposal : undefined;

/** Where an app action stands, in Geometra's words. */
export function statusOf(
  request: RequestRow,
  action: Pick<ActionRow, 'report_by'> | undefined,
): ResultStatus {
  const now = new Date();
  switch (request.status) {
    case 'held':
      return 'awaiting_approval';
    case 'allowed':
    case 'approved':
      return action && !request.erased_at ? 'executing' : 'denied';
    case 'redeemed':
      if (request.outcome) return request.outcome.ok ? 'completed' : 'failed';
      return action?.report_by && action.report_by > now ? 'executing' : 'unknown';
    default:
      return FRAME_REFUSALS.find((name) => request.rule_ids.includes(`app.${name}`)) ?? 'denied';
  }
}

/** Why a request that will never run ended. */
export function refusalOf({ status, verdict, votes, decided_at }: RequestRow): string {
  const vote = votes.at(-1);
  if (status === 'denied') return vote?.reason ?? `Denied by ${vote?.name}.`;
  if (status === 'withdrawn') return 'The request was withdrawn.';
  if (status !== 'expired') return verdict.reason;
  return verdict.status === 'held' && !decided_at
    ? 'Expired, nobody answered. This is not a denial.'
    : 'Expired: the app did not claim it in time. Nothing ran.';
}

/** The postconditions' results, or else each with why it has none. */
export function postconditionsOf(request: RequestRow): Check[] {
  const { outcome } = request;
  const pending = outcome?.ok
    ? 'The app has published no frame since.'
    : 'It is checked once the action completes.';
  const declared = detailOf(request).target?.contract.postconditions ?? [];
  return (
    reportOf(request).postconditions ??
    declared.map((condition) => ({ condition, result: 'unchecked', note: pending }))
  );
}
