import { randomInt } from 'node:crypto';
import { secondsAfter } from '@/lib/core/time';
import type { Write } from '@/lib/ledger/writer';
import type { Change } from '../kinds/handler';
import { policyAt } from '../policy/stored-policy';
import { schedule } from '../tasks/schedule';

const [SOONEST_SECONDS, LATEST_SECONDS] = [20, 300];

/** A drill notifies nobody, so it follows a real decision: that is when someone is looking at the queue. */
export async function considerDrill(w: Write, { event, after }: Change): Promise<void> {
  if (after.origin !== 'live' || (event !== 'request.approved' && event !== 'request.denied')) return;
  const { drills } = (await policyAt(w.tenantId, w.tenant.policy_version, w.tx)).oversight;
  if (!drills.enabled || randomInt(drills.one_in) > 0) return;
  await schedule(w, {
    name: 'drill',
    key: 'next',
    at: secondsAfter(w.now, randomInt(SOONEST_SECONDS, LATEST_SECONDS)),
  });
}
