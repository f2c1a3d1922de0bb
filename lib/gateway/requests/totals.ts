import { and, eq, gt, or, sql } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { totalEntries } from '@/lib/db/schema/policy';
import { dailyTotals } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import { windowOf } from '@/lib/policy/rules/totals';
import { dayOf } from './tallies';

type Totals = Record<string, number>;

/** The agent's daily totals, and the total so far for each key of `wanted` that has a window. */
export async function readTotals(tx: Tx, agentId: string, wanted: Totals = {}): Promise<Totals> {
  const now = new Date();
  const today = await tx
    .select()
    .from(dailyTotals)
    .where(and(eq(dailyTotals.agent_id, agentId), eq(dailyTotals.day, dayOf(now))));
  const totals = Object.fromEntries(today.map((row) => [row.rule_id, row.amount]));
  const windows = Object.keys(wanted).flatMap((key) => {
    const window = windowOf(key);
    return window ? [{ key, ...window }] : [];
  });
  if (windows.length === 0) return totals;

  const { series, at, amount } = totalEntries;
  const within = windows.map((each) =>
    and(eq(series, each.series), gt(at, secondsAfter(now, -each.seconds))),
  );
  const sums = await tx
    .select({ series, sum: sql`sum(${amount}::numeric)`.mapWith(Number) })
    .from(totalEntries)
    .where(or(...within))
    .groupBy(series);
  const bySeries = new Map(sums.map((row) => [row.series, row.sum]));
  for (const window of windows) totals[window.key] = bySeries.get(window.series) ?? 0;
  return totals;
}

export async function addToTotals(write: Write, agentId: string, amounts: Totals): Promise<void> {
  const { tx, tenantId: tenant_id, now } = write;
  for (const [key, amount] of Object.entries(amounts)) {
    const window = windowOf(key);
    if (window) {
      const kept_until = secondsAfter(now, window.seconds);
      await tx.insert(totalEntries).values({ tenant_id, series: window.series, at: now, amount, kept_until });
      continue;
    }
    await tx
      .insert(dailyTotals)
      .values({ tenant_id, agent_id: agentId, day: dayOf(now), rule_id: key, amount })
      .onConflictDoUpdate({
        target: [dailyTotals.agent_id, dailyTotals.day, dailyTotals.rule_id],
        set: { amount: sql`${dailyTotals.amount} + excluded.amount` },
      });
  }
}
