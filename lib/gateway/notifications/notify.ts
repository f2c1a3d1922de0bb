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
  await requestSweep(write);
  await queueSlack(write, after.id);
}
