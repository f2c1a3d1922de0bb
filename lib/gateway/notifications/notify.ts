import { sql } from 'drizzle-orm';
import { preparedRows } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import type { Change } from '../kinds/handler';
import { planEscalation } from '../routing/route';
import { requestSweep } from './push/subscriptions';
import { queueSlack } from './slack/post';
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
  if (has?.push) await requestSweep(write);
  if (has?.slack) await queueSlack(write, after.id);
}
