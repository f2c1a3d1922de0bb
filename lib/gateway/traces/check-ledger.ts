import { and, asc, between, eq, isNotNull } from 'drizzle-orm';
import { canonicalJson } from '@/lib/core/canonical';
import { ERASED, entryHash, LEDGER_VERSION } from '@/lib/core/ledger/format';
import type { Receipt } from '@/lib/core/ledger/receipt';
import { ledgerEntries } from '@/lib/db/schema/ledger';
import type { RequestRow } from '@/lib/db/schema/requests';
import { tenants } from '@/lib/db/schema/tenants';
import type { Tx } from '@/lib/db/transaction';
import { isGenuine, signingKey } from '@/lib/ledger/signing';
import type { LedgerCheck } from '@/lib/wire/traces';
import { bringsProposal, bringsVerdict, type EntryRow, entriesAt, type StoredEntry } from './entries';

/** No commit is anywhere near this long, so a chain that lost its signatures is not read to its end. */
const LONGEST_COMMIT = 20_000;

type Fault = NonNullable<LedgerCheck['fault']>;

/** The entries from this one to the signed end of its commit. */
async function restOfCommit(tx: Tx, first: EntryRow): Promise<EntryRow[]> {
  if (first.signature) return [first];
  const upTo = (last: number) =>
    and(eq(ledgerEntries.tenant_id, first.tenant_id), between(ledgerEntries.seq, first.seq, last));
  const [end] = await tx
    .select({ seq: ledgerEntries.seq })
    .from(ledgerEntries)
    .where(and(upTo(first.seq + LONGEST_COMMIT), isNotNull(ledgerEntries.signature)))
    .orderBy(asc(ledgerEntries.seq))
    .limit(1);
  return end ? tx.select().from(ledgerEntries).where(upTo(end.seq)).orderBy(asc(ledgerEntries.seq)) : [first];
}

function chainFault(commit: EntryRow[]): Fault | undefined {
  for (const [index, entry] of commit.entries()) {
    const { seq, hash, prev_hash } = entry;
    if (hash !== entryHash({ ...entry, v: LEDGER_VERSION, time: entry.time.toISOString() }))
      return { seq, reason: 'Its hash does not match its fields.' };
    if (index > 0 && prev_hash !== commit[index - 1]?.hash)
      return { seq, reason: 'It does not follow the entry before it.' };
  }
  return undefined;
}

/** Keys come from the server's secret and never from the database, which is what is being checked. */
export function receiptFor({ tenant_id, seq, hash, key_id, signature }: EntryRow, newestGeneration: number) {
  if (!key_id || !signature) return undefined;
  const receipt: Receipt = { v: LEDGER_VERSION, tenant_id, seq, hash, key_id, signature };
  for (let generation = newestGeneration; generation >= 1; generation--) {
    const key = signingKey(tenant_id, generation);
    if (key.id === key_id) return isGenuine(receipt, key) ? receipt : undefined;
  }
  return undefined;
}

function payloadFault({ entry, stored, payload }: StoredEntry, erasures: StoredEntry[]): Fault | undefined {
  const { seq } = entry;
  if (payload) return undefined;
  if (stored?.body) return { seq, reason: 'Its payload does not match its hash.' };
  const erasure = erasures.find(
    (each) => each.entry.seq === stored?.erased_by && each.entry.event === ERASED,
  );
  const named = erasure?.payload?.seqs;
  if (Array.isArray(named) && named.includes(seq)) return undefined;
  return { seq, reason: 'Its payload is missing, and no erasure names it.' };
}

/** Pages show the request's row, so a sound chain means little unless the row says the same. */
function rowFault(row: RequestRow, entries: StoredEntry[]): Fault | undefined {
  const missing = [row.seq, row.last_seq].find((seq) => !entries.some(({ entry }) => entry.seq === seq));
  if (missing !== undefined) return { seq: missing, reason: 'It is missing.' };
  // Entries that were added after the row was read say nothing about it.
  const known = entries.filter(({ entry }) => entry.seq <= row.last_seq);
  const latest = (event: string) => known.findLast(({ entry }) => entry.event === event);
  const sources = [
    ['status', known.at(-1)],
    ['digest', known.at(-1)],
    ['proposal', known.findLast(bringsProposal)],
    ['verdict', known.findLast(bringsVerdict)],
    ['agent_id', known[0]],
    // Postconditions are added to the outcome afterwards.
    ['outcome', latest('request.postconditions') ? undefined : latest('request.outcome')],
  ] as const;
  for (const [field, source] of sources) {
    const recorded = source?.payload?.[field];
    if (source && recorded !== undefined && canonicalJson(recorded) !== canonicalJson(row[field]))
      return { seq: source.entry.seq, reason: `The stored request's ${field} differs from this entry's.` };
  }
  return undefined;
}

/**
 * Checks a request's own entries: each payload, and the hashes from each entry to the signature that ends its
 * commit. It reads nothing else of the chain, so its time does not grow with the ledger.
 */
export async function checkLedger(tx: Tx, row: RequestRow, own: StoredEntry[]): Promise<LedgerCheck> {
  const erasedBy = own.flatMap(({ stored }) => stored?.erased_by ?? []);
  const erasures = await entriesAt(tx, row.tenant_id, [...new Set(erasedBy)]);
  const entries = [...own, ...erasures].sort((a, b) => a.entry.seq - b.entry.seq);
  const [tenant] = await tx
    .select({ generation: tenants.signing_generation })
    .from(tenants)
    .where(eq(tenants.id, row.tenant_id));

  let receipt: Receipt | undefined;
  const result = (fault?: Fault): LedgerCheck => ({
    verified: !fault,
    entries: own.length,
    erased: erasedBy.length,
    receipt: receipt ?? null,
    fault: fault ?? null,
  });
  for (const found of entries) {
    if (found.entry.seq > (receipt?.seq ?? 0)) {
      const commit = await restOfCommit(tx, found.entry);
      const broken = chainFault(commit);
      if (broken) return result(broken);
      const signed = receiptFor(commit.at(-1) ?? found.entry, tenant?.generation ?? 0);
      if (!signed)
        return result({ seq: found.entry.seq, reason: "Its commit is not signed by this server's key." });
      receipt = signed;
    }
    const fault = payloadFault(found, erasures);
    if (fault) return result(fault);
  }
  return result(rowFault(row, entries));
}
