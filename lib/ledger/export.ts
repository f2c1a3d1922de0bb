import { and, asc, between, eq, inArray, isNull, lte, sql } from 'drizzle-orm';
import { badInput, Problem } from '@/lib/core/errors';
import { KEY_ROTATED, LEDGER_VERSION, OPENED } from '@/lib/core/ledger/format';
import { ledgerEntries, ledgerPayloads } from '@/lib/db/schema/ledger';
import { rowsOf, type Tx, withTenant } from '@/lib/db/transaction';
import { withPayload } from './erase';
import { readHead } from './head';
import { signHead, signingKey } from './signing';

const PAGE_ENTRIES = 500;
const PAGE_BYTES = 4 * 1024 * 1024;

export async function readPage(tx: Tx, from: number, head: number, bytes = PAGE_BYTES) {
  // One payload can be megabytes, so a page is bounded by size as well as by count.
  const [end] = await rowsOf<{ seq: string | number | null }>(
    tx,
    sql`select max(seq) as seq from (
      select seq, sum(coalesce(octet_length(body), 0)) over (order by seq) as bytes from ledger_payloads
      where seq between ${from} and ${Math.min(head, from + PAGE_ENTRIES - 1)}) sizes where bytes <= ${bytes}`,
  );
  const to = Number(end?.seq ?? from);
  const rows = await tx
    .select({ entry: ledgerEntries, payload: ledgerPayloads })
    .from(ledgerEntries)
    .leftJoin(ledgerPayloads, and(withPayload, between(ledgerPayloads.seq, from, to)))
    .where(between(ledgerEntries.seq, from, to))
    .orderBy(asc(ledgerEntries.seq));
  return { rows, to };
}

type Row = Awaited<ReturnType<typeof readPage>>['rows'][number];

export function lineOf({ entry: { key_id, signature, ...entry }, payload }: Row): string {
  const fields = { type: 'entry', v: LEDGER_VERSION, ...entry };
  if (payload?.body == null)
    return `${JSON.stringify({ ...fields, erased_by: payload?.erased_by ?? null })}\n`;
  return `${JSON.stringify({ ...fields, salt: payload.salt }).slice(0, -1)},"payload":${payload.body}}\n`;
}

/** Stands in for the entries up to `after`: the last one's hash, and the signing keys that they name. */
async function startLine(tx: Tx, tenant_id: string, after: number): Promise<string> {
  const { seq, event, request_id, hash, prev_hash } = ledgerEntries;
  const [last] = await tx.select({ hash }).from(ledgerEntries).where(eq(seq, after));
  if (!last) throw new Problem(503, 'ledger_tampered', `Entry ${after} of the ledger is missing.`);
  const named = await tx
    .select({ seq, prev_hash, body: ledgerPayloads.body })
    .from(ledgerEntries)
    .innerJoin(ledgerPayloads, withPayload)
    .where(and(inArray(event, [OPENED, KEY_ROTATED]), isNull(request_id), lte(seq, after)))
    .orderBy(asc(seq));
  const keys = named.map(({ body, ...place }) => ({ ...place, payload: JSON.parse(body ?? 'null') }));
  const key = signingKey(tenant_id, keys.length);
  const { signature } = signHead('start', { tenant_id, seq: after, hash: last.hash }, key);
  const start = { type: 'start', v: LEDGER_VERSION, tenant_id, after, hash: last.hash, keys, signature };
  return `${JSON.stringify(start)}\n`;
}

/** A tenant's ledger, or its part after an entry, as JSON Lines, a page at a time, ending with a signed trailer. */
export async function* exportLedger(tenantId: string, after = 0): AsyncGenerator<string> {
  let head = await withTenant(tenantId, (tx) => readHead(tx, tenantId));
  if (after > head.receipt.seq) throw badInput(`after: the ledger ends at entry ${head.receipt.seq}`);
  if (after > 0) yield await withTenant(tenantId, (tx) => startLine(tx, tenantId, after));
  for (let from = after + 1; from <= head.receipt.seq; ) {
    const last = head.receipt.seq;
    const { rows, to } = await withTenant(tenantId, (tx) => readPage(tx, from, last));
    // An erasure that committed after the export began has to be in it, or its gaps would not verify.
    if (rows.some(({ payload }) => (payload?.erased_by ?? 0) > last)) {
      head = await withTenant(tenantId, (tx) => readHead(tx, tenantId));
    }
    if (head.receipt.seq < last) throw new Problem(503, 'ledger_tampered', "The ledger's head moved back.");
    yield rows.map(lineOf).join('');
    from = to + 1;
    await new Promise((resolve) => setImmediate(resolve));
  }
  yield `${JSON.stringify({ type: 'trailer', ...signHead('trailer', head.receipt, head.key) })}\n`;
}
