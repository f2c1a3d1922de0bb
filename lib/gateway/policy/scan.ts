import { setImmediate } from 'node:timers/promises';
import { and, asc, desc, eq, gt, inArray, lte, ne, type SQL, sql } from 'drizzle-orm';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';
import { wasStopped } from '../requests/history';

/** The embedded database answers on the event loop, so a page is as large as a live decision can afford to wait. */
const PAGE = 200;
const LARGE_BYTES = 32_768;
const SLICE_MS = 3;

export const isReal = ne(requests.origin, 'drill');
export const wasApproved = sql<boolean>`(${requests.status} not in ('held', 'denied') and ${requests.votes} like '%"verdict":"approve"%')`;

const isLarge = sql<boolean>`octet_length(${requests.proposal}) + octet_length(${requests.context}) > ${sql.raw(String(LARGE_BYTES))}`;

// Texts stay unparsed, and large ones behind, until their turn: a page must cost little time and memory.
const COLUMNS = {
  id: requests.id,
  seq: requests.seq,
  status: requests.status,
  created_at: requests.created_at,
  decision: requests.decision,
  policy_version: requests.policy_version,
  engine_version: requests.engine_version,
  approvedAsProposed: sql<boolean>`${wasApproved} and ${requests.original_digest} is null`,
  large: isLarge,
  texts: sql<
    string | null
  >`case when not ${isLarge} then '[' || ${requests.proposal} || ',' || ${requests.context} || ']' end`,
};

const readPage = (tenantId: string, where: SQL | undefined) =>
  withTenant(tenantId, (tx) => tx.select(COLUMNS).from(requests).where(where).orderBy(asc(requests.seq)));

type Row = Awaited<ReturnType<typeof readPage>>[number];

/** A stored request; `content` is absent once it has been erased. */
export type Scanned = Omit<Row, 'large' | 'texts'> & { content?: { proposal: Proposal; context: Context } };

async function readLarge(tenantId: string, id: string): Promise<Scanned['content']> {
  const [row] = await withTenant(tenantId, (tx) =>
    tx
      .select({ proposal: requests.proposal, context: requests.context })
      .from(requests)
      .where(eq(requests.id, id)),
  );
  return row?.proposal && row.context ? { proposal: row.proposal, context: row.context } : undefined;
}

/** Hands each request of a page to `visit`, and lets live requests through every few milliseconds. */
export async function visitPage(
  tenantId: string,
  where: SQL | undefined,
  visit: (request: Scanned) => void,
): Promise<void> {
  await setImmediate();
  const rows = await readPage(tenantId, where);
  let sliceEnd = 0;
  for (const { large, texts, ...row } of rows) {
    if (performance.now() > sliceEnd) {
      await setImmediate();
      sliceEnd = performance.now() + SLICE_MS;
    }
    const [proposal, context]: [Proposal?, Context?] = texts ? JSON.parse(texts) : [];
    const content = large ? await readLarge(tenantId, row.id) : proposal && context && { proposal, context };
    visit({ ...row, content });
  }
}

/** Every request so far, oldest first, as ranges of `seq`: a range takes the index whatever the planner believes. */
export async function allPages(tenantId: string, where: SQL | undefined): Promise<(SQL | undefined)[]> {
  const end = (order: typeof asc) =>
    withTenant(tenantId, (tx) =>
      tx.select({ seq: requests.seq }).from(requests).orderBy(order(requests.seq)).limit(1),
    );
  const [[first], [last]] = [await end(asc), await end(desc)];
  if (!first || !last) return [];
  return Array.from({ length: Math.ceil((last.seq - first.seq + 1) / PAGE) }, (_, page) => {
    const after = first.seq - 1 + page * PAGE;
    return and(gt(requests.seq, after), lte(requests.seq, Math.min(after + PAGE, last.seq)), where);
  });
}

const LATEST_STOPS = 2000;

/** The latest tool calls that a rule stopped, oldest first. */
export const latestStopPages = (tenantId: string, where?: SQL): Promise<SQL[]> =>
  latestPages(tenantId, and(wasStopped, isReal, eq(requests.kind, 'tool_call'), where), LATEST_STOPS);

export async function latestPages(tenantId: string, where: SQL | undefined, limit: number): Promise<SQL[]> {
  const rows = await withTenant(tenantId, (tx) =>
    tx.select({ seq: requests.seq }).from(requests).where(where).orderBy(desc(requests.seq)).limit(limit),
  );
  const seqs = rows.map(({ seq }) => seq).reverse();
  return Array.from({ length: Math.ceil(seqs.length / PAGE) }, (_, page) =>
    inArray(requests.seq, seqs.slice(page * PAGE, (page + 1) * PAGE)),
  );
}
