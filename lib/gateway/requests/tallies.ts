import { and, count, eq, gt, isNull } from 'drizzle-orm';
import { isJoinable, type RequestRow, requests } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import type { Context } from '@/lib/wire/verdict';

const DAY_MS = 86_400_000;

/** What makes two proposals the same attempt. */
export type Attempt = Pick<RequestRow, 'agent_id' | 'session_id' | 'digest'>;

export const dayOf = (time: Date, daysLater = 0): string =>
  new Date(time.getTime() + daysLater * DAY_MS).toISOString().slice(0, 10);

/** How often this action was sent back lately, for anti-loop. */
export async function readCounters(tx: Tx, attempt: Attempt): Promise<NonNullable<Context['counters']>> {
  const rows = await tx
    .select({ decision: requests.decision, times: count() })
    .from(requests)
    .where(
      and(
        isJoinable,
        eq(requests.status, 'returned'),
        eq(requests.origin, 'live'),
        eq(requests.digest, attempt.digest),
        eq(requests.agent_id, attempt.agent_id),
        attempt.session_id === null
          ? isNull(requests.session_id)
          : eq(requests.session_id, attempt.session_id),
        gt(requests.created_at, new Date(Date.now() - DAY_MS)),
      ),
    )
    .groupBy(requests.decision);
  const times = (decision: string) => rows.find((row) => row.decision === decision)?.times ?? 0;
  return { verifications: times('ALLOW_WITH_VERIFICATION'), replans: times('REPLAN') };
}
