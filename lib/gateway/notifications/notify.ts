import { sql } from 'drizzle-orm';
import { preparedRows } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import type { Change } from '../kinds/handler';
import { planEscalation } from '../routing/route';
import { scheduleSweep } from './push/subscriptions';
import { schedulePost } from './slack/post';
import { queueWebhooks } from './webhooks/outbox';

/** Runs for every request, so for one that was let through it must reach no query. */
export async function notifyOf(write: Write, change: Change): Promise<void> {
  const { before, after } = change;
  if (after.origin !== 'live') return;
  await queueWebhooks(write, change);
  if (before?.status !== 'held' && after.status !== 'held') return;
  await planEscalation(write, change);
  const [has] = await preparedRows<{ push: boolean; slack: boolean }>(
    write.tx,
    sql`select exists(select from push_subscriptions) as push, exists(select from slack_apps) as slack`,
  );
  if (has?.push) await scheduleSweep(write);
  if (has?.slack) await schedulePost(write, after.id);
}
