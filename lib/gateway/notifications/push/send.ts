import { type Actor, requirePerson } from '@/lib/auth/actor';
import { conflict } from '@/lib/core/errors';
import { secondsAfter } from '@/lib/core/time';
import { pushSubscriptions } from '@/lib/db/schema/team';
import { withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import type { PlannedPush } from '@/lib/notify/plan';
import { type PushMessage, sendPush } from '@/lib/notify/push';
import { pushMessageFor } from '@/lib/notify/wording';
import { decrypt } from '@/lib/runtime/secrets';
import type { PushTest } from '@/lib/wire/notifications';
import type { TaskHandler } from '../../tasks/schedule';
import { describeRequest } from '../describe';
import { isSameRow, liveSubscriptions, type SubscriptionRow } from './subscriptions';

const RETRY_SECONDS = [5, 30, 120, 600];

type Job = PlannedPush & { user_id: string; session_id: string; count: number };

/** Sends one push, and keeps how it went. A subscription that the push service no longer knows is dropped. */
async function pushTo(device: SubscriptionRow, message: PushMessage) {
  const {
    status,
    error,
    retryAfter = 0,
  } = await sendPush(JSON.parse(decrypt(device.subscription, device.session_id)), message);
  const isDead = status === 404 || status === 410;
  if (isDead || error !== device.last_error) {
    await write(device.tenant_id, async ({ tx }) => {
      await (isDead
        ? tx.delete(pushSubscriptions).where(isSameRow(device))
        : tx.update(pushSubscriptions).set({ last_error: error }).where(isSameRow(device)));
    });
  }
  return {
    isDead,
    retryAfter,
    error: isDead ? 'A device no longer takes pushes. Turn them on there again.' : error,
  };
}

export const sendPlannedPush: TaskHandler = async ({ tenantId, data, attempt }) => {
  const job = data as Job;
  const devices = await withTenant(tenantId, (tx) => liveSubscriptions(tx, job.user_id));
  const device = devices.find(({ session_id }) => session_id === job.session_id);
  const subject = device && (await describeRequest(tenantId, job.request_id));
  if (!device || !subject) return undefined;
  // A retry can come after the hold is over.
  if ((job.type === 'held' || job.type === 'reminder') && subject.status !== 'held') return undefined;
  const { isDead, error, retryAfter } = await pushTo(device, pushMessageFor(job, subject, tenantId));
  const delay = RETRY_SECONDS[attempt - 1];
  return error && !isDead && delay
    ? { again: secondsAfter(new Date(), Math.max(delay, retryAfter)) }
    : undefined;
};

export async function sendTestPush(actor: Actor): Promise<PushTest> {
  const { personId } = requirePerson(actor);
  const devices = await withTenant(actor.tenantId, (tx) => liveSubscriptions(tx, personId));
  if (devices.length === 0) throw conflict('no_devices', 'None of your devices takes pushes yet.');
  const message = {
    title: 'Doorward can reach you',
    body: 'A held request arrives like this.',
    url: '/settings/notifications',
    tag: 'test',
    renotify: true,
  };
  const results = await Promise.all(devices.map((device) => pushTo(device, message)));
  const errors = results.flatMap(({ error }) => error ?? []);
  return { sent: results.length - errors.length, errors };
}
