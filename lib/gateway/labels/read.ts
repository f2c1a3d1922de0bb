import { and, asc, desc, eq, lt, sql } from 'drizzle-orm';
import type { AnyPgColumn } from 'drizzle-orm/pg-core';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput } from '@/lib/core/errors';
import { boundedPage, bytesOf } from '@/lib/db/page-size';
import { labelItems, labels } from '@/lib/db/schema/labels';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { agreementOf } from '@/lib/policy/calibration/report';
import { disputedKeys } from '@/lib/policy/labelling/answers';
import type { Agreement, Answers, Disagreement, PastLabel } from '@/lib/wire/labels';
import type { Page } from '@/lib/wire/page';
import { labelsOf, latestOfEach, toLabel } from './agreement';
import { excerptOf, isLabellable, ofItem } from './items';

type Paging = { limit: number; cursor?: string };

function before(seq: AnyPgColumn, cursor: string | undefined) {
  if (cursor && !/^\d{1,15}$/.test(cursor)) throw badInput('cursor: not one that this list returned');
  return cursor ? lt(seq, Number(cursor)) : undefined;
}

/** A list is read twice: first for the sizes of its proposals alone. */
const proposalIf = (isWanted: boolean) => ({
  bytes: bytesOf(requests.proposal),
  proposal: isWanted ? requests.proposal : sql<null>`null`,
});

const pageOf = <Row extends { seq: number; bytes: number }>(
  limit: number,
  read: (most: number, withText: boolean) => Promise<Row[]>,
) =>
  boundedPage(
    limit,
    (most) => read(most, false),
    (most) => read(most, true),
  );

const isRevised = sql`exists (select 1 from labels later where later.request_id = labels.request_id
  and later.reviewer_id = labels.reviewer_id and later.seq > labels.seq and not later.undone)`;

/** The caller's own labels as they stand, newest first. */
export async function listOwnLabels(
  actor: Actor,
  { limit, cursor, request_id }: Paging & { request_id?: string },
): Promise<Page<PastLabel>> {
  requireScope(actor, 'label');
  const { rows, next_cursor } = await withTenant(actor.tenantId, (tx) =>
    pageOf(limit, (most, withText) =>
      tx
        .select({ seq: labels.seq, label: labels, ...proposalIf(withText) })
        .from(labels)
        .innerJoin(requests, eq(requests.id, labels.request_id))
        .where(
          and(
            eq(labels.reviewer_id, actor.id),
            request_id ? eq(labels.request_id, request_id) : undefined,
            eq(labels.undone, false),
            sql`not ${isRevised}`,
            before(labels.seq, cursor),
          ),
        )
        .orderBy(desc(labels.seq))
        .limit(most),
    ),
  );
  const items = rows.map(({ label, proposal }) => ({
    ...toLabel(label),
    text: proposal && excerptOf(proposal),
  }));
  return { items, next_cursor };
}

export function listDisagreements(actor: Actor, { limit, cursor }: Paging): Promise<Page<Disagreement>> {
  requireScope(actor, 'label', 'read');
  return withTenant(actor.tenantId, async (tx) => {
    const { rows, next_cursor } = await pageOf(limit, (most, withText) =>
      tx
        .select({ seq: labelItems.seq, id: requests.id, ...proposalIf(withText) })
        .from(labelItems)
        .innerJoin(requests, ofItem)
        .where(and(eq(labelItems.disputed, true), isLabellable, before(labelItems.seq, cursor)))
        .orderBy(desc(labelItems.seq))
        .limit(most),
    );
    const all = await labelsOf(
      tx,
      rows.map(({ id }) => id),
    );
    const items = rows.map(({ id, proposal }) => {
      const own = latestOfEach(all.filter((label) => label.request_id === id));
      return {
        request_id: id,
        text: proposal ? excerptOf(proposal) : '',
        questions: disputedKeys(own.map((label) => label.answers)),
        labels: own.map(toLabel),
      };
    });
    return { items, next_cursor };
  });
}

/** From the first label of each of a request's first two reviewers: a revision comes after the reveal, so it is not blind. */
export async function readAgreement(actor: Actor): Promise<Agreement> {
  requireScope(actor, 'label', 'read');
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx
      .select({ request: labels.request_id, reviewer: labels.reviewer_id, answers: labels.answers })
      .from(labelItems)
      .innerJoin(labels, eq(labels.request_id, labelItems.request_id))
      .where(
        and(
          sql`cardinality(${labelItems.reviewers}) > 1`,
          eq(labels.via, 'review'),
          eq(labels.undone, false),
        ),
      )
      .orderBy(asc(labels.seq)),
  );
  const firsts = new Map<string, (typeof rows)[number]>();
  const pairs = new Map<string, [Answers, Answers]>();
  for (const row of rows) {
    const first = firsts.get(row.request);
    if (!first) firsts.set(row.request, row);
    else if (first.reviewer !== row.reviewer && !pairs.has(row.request))
      pairs.set(row.request, [first.answers, row.answers]);
  }
  return agreementOf([...pairs.values()]);
}
