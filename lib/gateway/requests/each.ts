import { asc, inArray, type SQL } from 'drizzle-orm';
import { bytesOf, pageSize } from '@/lib/db/page-size';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';

const AT_ONCE = 250;

const { proposal, held_proposal, original_proposal, context, verdict, losses, outcome } = requests;
export const storedBytes = bytesOf(
  proposal,
  held_proposal,
  original_proposal,
  context,
  verdict,
  losses,
  outcome,
);

/** The requests that match now, oldest first, with only a few megabytes of them in memory at a time. */
export async function* eachRequest(
  tx: Tx,
  where: SQL | undefined,
  limit?: number,
): AsyncGenerator<RequestRow> {
  const all = tx
    .select({ seq: requests.seq, bytes: storedBytes })
    .from(requests)
    .where(where)
    .orderBy(asc(requests.seq));
  const sizes = await (limit ? all.limit(limit) : all);
  while (sizes.length > 0) {
    const seqs = sizes.splice(0, pageSize(sizes, AT_ONCE).count).map(({ seq }) => seq);
    yield* await tx.select().from(requests).where(inArray(requests.seq, seqs)).orderBy(asc(requests.seq));
  }
}
