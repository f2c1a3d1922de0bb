import { createHash } from 'node:crypto';
import { and, asc, between, eq, gte, inArray, isNull, lte, sql } from 'drizzle-orm';
import { badInput, conflict, Problem } from '@/lib/core/errors';
import { archiveHead, gapText, KEY_ROTATED, LEDGER_VERSION, OPENED } from '@/lib/core/ledger/format';
import { PAGE_BYTES } from '@/lib/db/page-size';
import { ledgerEntries, ledgerPayloads } from '@/lib/db/schema/ledger';
import { tenants } from '@/lib/db/schema/tenants';
import { rowsOf, type Tx, withTenant } from '@/lib/db/transaction';
import { withPayload } from './erase';
import { readHead } from './head';
import { signHead, signingKey } from './signing';

const PAGE_ENTRIES = 500;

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

const namesKeyBy = (last: number) =>
  and(
    inArray(ledgerEntries.event, [OPENED, KEY_ROTATED]),
    isNull(ledgerEntries.request_id),
    lte(ledgerEntries.seq, last),
  );

export const archivedAlready = (through: number) =>
  new Problem(410, 'archived', `The entries up to ${through} are in archives, and no longer here.`, {
    through,
  });

/** A page of a stretch that an archive may be taking away meanwhile. */
function readUnarchived(tenantId: string, from: number, last: number) {
  return withTenant(tenantId, async (tx) => {
    const page = await readPage(tx, from, last);
    if ((await tx.$count(tenants, gte(tenants.archived_seq, from))) > 0)
      throw conflict('archived', 'These entries were archived while they were being read. Start again.');
    return page;
  });
}

/** Stands in for the entries up to `after`: the last one's hash, and the signing keys that they name. */
async function startLine(tx: Tx, tenant_id: string, after: number): Promise<string> {
  const { seq, hash, prev_hash } = ledgerEntries;
  const [last] = await tx.select({ hash }).from(ledgerEntries).where(eq(seq, after));
  if (!last) throw new Problem(503, 'ledger_tampered', `Entry ${after} of the ledger is missing.`);
  const named = await tx
    .select({ seq, prev_hash, body: ledgerPayloads.body })
    .from(ledgerEntries)
    .innerJoin(ledgerPayloads, withPayload)
    .where(namesKeyBy(after))
    .orderBy(asc(seq));
  const keys = named.map(({ body, ...place }) => ({ ...place, payload: JSON.parse(body ?? 'null') }));
  const key = signingKey(tenant_id, keys.length);
  const { signature } = signHead('start', { tenant_id, seq: after, hash: last.hash }, key);
  const start = { type: 'start', v: LEDGER_VERSION, tenant_id, after, hash: last.hash, keys, signature };
  return `${JSON.stringify(start)}\n`;
}

/** A tenant's ledger, or its part after an entry, as JSON Lines, a page at a time, ending with a signed trailer. */
export async function* exportLedger(tenantId: string, wanted = 0): AsyncGenerator<string> {
  let head = await withTenant(tenantId, (tx) => readHead(tx, tenantId));
  const { archived_seq } = head.tenant;
  const after = wanted || archived_seq;
  if (after < archived_seq) throw archivedAlready(archived_seq);
  if (after > head.receipt.seq) throw badInput(`after: the ledger ends at entry ${head.receipt.seq}`);
  if (after > 0) yield await withTenant(tenantId, (tx) => startLine(tx, tenantId, after));
  for (let from = after + 1; from <= head.receipt.seq; ) {
    const last = head.receipt.seq;
    const { rows, to } = await readUnarchived(tenantId, from, last);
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

/** A stretch of the ledger, signed by the key of its last entry. */
export async function* exportArchive(
  tenantId: string,
  after: number,
  through: number,
): AsyncGenerator<string> {
  if (after > 0) yield await withTenant(tenantId, (tx) => startLine(tx, tenantId, after));
  const gaps = createHash('sha256');
  let hash = '';
  for (let from = after + 1; from <= through; ) {
    const { rows, to } = await readUnarchived(tenantId, from, through);
    for (const { entry, payload } of rows) {
      if (payload?.erased_by) gaps.update(gapText(entry.seq, payload.erased_by));
      hash = entry.hash;
    }
    yield rows.map(lineOf).join('');
    from = to + 1;
    await new Promise((resolve) => setImmediate(resolve));
  }
  const generation = await withTenant(
    tenantId,
    async (tx) => await tx.$count(ledgerEntries, namesKeyBy(through)),
  );
  const head = archiveHead({ tenant_id: tenantId, seq: through, hash }, after, gaps);
  const signed = signHead('archive', head, signingKey(tenantId, generation));
  yield `${JSON.stringify({ type: 'archive_trailer', ...signed, hash })}\n`;
}
