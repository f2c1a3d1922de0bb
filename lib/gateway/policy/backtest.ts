import { and, gte, type SQL } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { Problem } from '@/lib/core/errors';
import { secondsAfter } from '@/lib/core/time';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { ENGINE_VERSION, textOf } from '@/lib/engine';
import { changeTypeOf, createComparer, type Difference } from '@/lib/engine/backtest';
import { acceptPolicy } from '@/lib/engine/policy-files/accept';
import type { Policy } from '@/lib/policy/document';
import { secondsOf } from '@/lib/policy/rules/schema';
import { singleton } from '@/lib/runtime/singleton';
import {
  type Backtest,
  type BacktestBody,
  type BacktestChange,
  CHANGE_TYPES,
  type ChangeType,
} from '@/lib/wire/policy';
import type { Proposal } from '@/lib/wire/proposal';
import type { Verdict } from '@/lib/wire/verdict';
import { labelledRisky } from '../labels/risky';
import { allPages, isReal, type Scanned, visitPage } from './scan';
import { policyAt } from './stored-policy';

const SHOWN_OF_EACH_TYPE = 100;
const MOST_AT_ONCE = 2;

export const excerptOf = (proposal: Proposal): string => textOf(proposal).slice(0, 300).toWellFormed();

const sideOf = ({ decision, status, reason }: Verdict) => ({ decision, status, reason });

type Changed = Required<Scanned> & { difference: Difference };

function changeOf({ id, status, content, difference }: Changed, labelled_risky: boolean): BacktestChange {
  return {
    type: changeTypeOf(difference, labelled_risky || status === 'denied'),
    request_id: id,
    kind: content.proposal.kind,
    status,
    labelled_risky,
    agent: content.context.agent.name,
    text: excerptOf(content.proposal),
    created_at: content.context.now,
    before: sideOf(difference.before),
    after: sideOf(difference.after),
  };
}

export interface Watcher {
  signal?: AbortSignal;
  onProgress?(progress: { judged: number; fraction: number }): void;
}

/** Judges the requests on these pages under the live policy and a draft. It calls no model, and changes nothing. */
export async function comparePolicies(
  actor: Actor,
  draft: Policy,
  pages: (SQL | undefined)[],
  watcher: Watcher = {},
  since?: Date,
): Promise<Backtest> {
  const { tenantId, policyVersion: version } = actor;
  const compare = createComparer(await policyAt(tenantId, version), draft);
  const counts = Object.fromEntries(CHANGE_TYPES.map((type) => [type, 0])) as Record<ChangeType, number>;
  const shown = new Map(CHANGE_TYPES.map((type): [ChangeType, BacktestChange[]] => [type, []]));
  const tally = { judged: 0, changed: 0, skipped: 0, without_model: 0 };

  for (const [index, page] of pages.entries()) {
    if (watcher.signal?.aborted)
      throw new Problem(409, 'backtest_abandoned', 'The caller left, so the back-test stopped.');
    const changed: Changed[] = [];
    await visitPage(tenantId, page, (request) => {
      const { content, status } = request;
      const isLeadIn = since !== undefined && request.created_at < since;
      if (!content && !isLeadIn) tally.skipped++;
      if (!content) return;
      const isLive = request.policy_version === version && request.engine_version === ENGINE_VERSION;
      const { difference, lacksModel } = compare({
        ...content,
        approved: status === 'approved' || status === 'redeemed',
        stored: isLive ? request : undefined,
      });
      if (isLeadIn) return;
      tally.judged++;
      if (lacksModel) tally.without_model++;
      if (difference) changed.push({ ...request, content, difference });
    });

    const ids = changed.map(({ id }) => id);
    const risky = ids.length > 0 ? await withTenant(tenantId, (tx) => labelledRisky(tx, ids)) : undefined;
    for (const request of changed) {
      const change = changeOf(request, risky?.has(request.id) ?? false);
      const list = shown.get(change.type) ?? [];
      if (list.unshift(change) > SHOWN_OF_EACH_TYPE) list.pop();
      counts[change.type]++;
      tally.changed++;
    }
    watcher.onProgress?.({ judged: tally.judged, fraction: (index + 1) / pages.length });
  }
  return { version, ...tally, counts, changes: [...shown.values()].flat() };
}

const running = singleton('backtests', () => new Map<string, number>());

/** What a draft policy would change, had it been live. A refusal is thrown at once, before any work starts. */
export function backtest(
  actor: Actor,
  { document, since }: BacktestBody,
  watcher?: Watcher,
): Promise<Backtest> {
  requireScope(actor, 'admin');
  const draft = acceptPolicy(document);
  const { tenantId } = actor;
  if ((running.get(tenantId) ?? 0) >= MOST_AT_ONCE) {
    throw new Problem(
      409,
      'backtest_running',
      'Two back-tests are running already. Try again when one has ended.',
    );
  }
  const count = (step: number) => running.set(tenantId, (running.get(tenantId) ?? 0) + step);
  count(1);
  const from = since ? new Date(since) : undefined;
  // What went ahead before `since` still counts towards a total.
  const windows = draft.rules.map(({ total, daily_total }) =>
    secondsOf(total?.within ?? (daily_total ? '1d' : '')),
  );
  const leadIn = from && gte(requests.created_at, secondsAfter(from, -Math.max(0, ...windows)));
  return allPages(tenantId, and(isReal, leadIn))
    .then((pages) => comparePolicies(actor, draft, pages, watcher, from))
    .finally(() => count(-1));
}
