import { and, asc, eq, inArray } from 'drizzle-orm';
import { payloadHash } from '@/lib/core/ledger/format';
import { ledgerEntries, ledgerPayloads } from '@/lib/db/schema/ledger';
import type { Tx } from '@/lib/db/transaction';
import { withPayload } from '@/lib/ledger/erase';
import type { Proposal } from '@/lib/wire/proposal';
import type { Verdict } from '@/lib/wire/verdict';

/** An agent can add entries to its own request without end, so a trace keeps this many from each end. */
const ENTRIES_FROM_EACH_END = 100;

export type EntryRow = typeof ledgerEntries.$inferSelect;

export interface StoredEntry {
  entry: EntryRow;
  stored: typeof ledgerPayloads.$inferSelect | null;
  /** Absent once erased, or if it does not match its hash. */
  payload: Record<string, unknown> | undefined;
}

/** The payload of an entry that records a judging. A later judging of the same proposal leaves that out. */
export interface Judging {
  proposal?: Proposal;
  verdict?: Verdict;
  policy_version?: number;
}

export const SUBMITTED = 'request.submitted';
export const EDITED = 'request.edited';

export const bringsProposal = ({ entry }: StoredEntry) => entry.event === SUBMITTED || entry.event === EDITED;
export const bringsVerdict = (found: StoredEntry) =>
  bringsProposal(found) || ['request.rejudged', 'request.blocked'].includes(found.entry.event);

/** A payload that is not the one that was hashed is never shown. The ledger check reports it. */
function payloadIn({ entry, stored }: Omit<StoredEntry, 'payload'>): StoredEntry['payload'] {
  if (!stored?.body || entry.payload_hash !== payloadHash(stored.salt ?? '', stored.body)) return undefined;
  return JSON.parse(stored.body);
}

export async function entriesAt(tx: Tx, tenantId: string, seqs: number[]): Promise<StoredEntry[]> {
  if (seqs.length === 0) return [];
  const rows = await tx
    .select({ entry: ledgerEntries, stored: ledgerPayloads })
    .from(ledgerEntries)
    .leftJoin(ledgerPayloads, and(withPayload, inArray(ledgerPayloads.seq, seqs)))
    .where(and(eq(ledgerEntries.tenant_id, tenantId), inArray(ledgerEntries.seq, seqs)))
    .orderBy(asc(ledgerEntries.seq));
  return rows.map((row) => ({ ...row, payload: payloadIn(row) }));
}

/** A request's ledger entries, oldest first. */
export async function entriesOf(tx: Tx, tenantId: string, requestId: string) {
  // Sorted here: ordered and limited in SQL, the planner may walk the whole chain instead of the request's index.
  const found = await tx
    .select({ seq: ledgerEntries.seq, event: ledgerEntries.event })
    .from(ledgerEntries)
    .where(eq(ledgerEntries.request_id, requestId));
  const kept = found
    .sort((a, b) => a.seq - b.seq)
    .filter(
      ({ event }, index) =>
        index < ENTRIES_FROM_EACH_END ||
        index >= found.length - ENTRIES_FROM_EACH_END ||
        /^request\.(edited|rejudged|blocked|voted|approved|denied)$/.test(event),
    );
  const seqs = kept.map(({ seq }) => seq);
  return { entries: await entriesAt(tx, tenantId, seqs), omitted: found.length - kept.length };
}
