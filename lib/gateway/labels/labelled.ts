import { setImmediate } from 'node:timers/promises';
import { asc, eq, gt } from 'drizzle-orm';
import { type LabelRow, labelItems, labels } from '@/lib/db/schema/labels';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { byKey, categoryOf, keysIn } from '@/lib/policy/labelling/answers';
import { labelsInForce } from './agreement';
import { drawFor, ofItem } from './items';

const PAGE = 200;

const readPage = (tenantId: string, after: number) =>
  withTenant(tenantId, (tx) =>
    tx
      .select({ item: labelItems, label: labels, agent: requests.agent_id, session: requests.session_id })
      .from(labelItems)
      .innerJoin(labels, eq(labels.id, labelItems.label_id))
      .innerJoin(requests, ofItem)
      .where(gt(labelItems.seq, after))
      .orderBy(asc(labelItems.seq))
      .limit(PAGE),
  );

/** "Cannot tell" contradicts nothing, so each question keeps the latest answer that anyone could give. */
function combined(latest: LabelRow, rows: LabelRow[]): LabelRow {
  const keys = keysIn(latest.answers);
  const tells = (row: LabelRow, key: (typeof keys)[number]) => categoryOf(row.answers[key]) !== undefined;
  const answers = byKey(keys, (key) => (rows.findLast((row) => tells(row, key)) ?? latest).answers[key]);
  return { ...(rows.findLast((row) => keys.some((key) => tells(row, key))) ?? latest), answers };
}

/** Every labelled request with the label that stands and its stable draws, oldest first, a page at a time. */
export async function* labelledPages(tenantId: string) {
  for (let after = 0; ; ) {
    const rows = await readPage(tenantId, after);
    const last = rows.at(-1);
    if (!last) return;
    const shared = rows.flatMap(({ item }) => (item.reviewers.length > 1 ? item.request_id : []));
    const inForce = await withTenant(tenantId, (tx) => labelsInForce(tx, shared));
    yield rows.map(({ item, label, agent, session }) => {
      const request = drawFor(item.request_id);
      const draws = { request, session: session ? drawFor(`${agent} ${session}`) : request };
      return { item, label: combined(label, inForce.get(item.request_id) ?? []), draws };
    });
    after = last.item.seq;
    await setImmediate();
  }
}
