import { canonicalJson } from '@/lib/core/canonical';
import { isProblem } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import { ENGINE_VERSION } from '@/lib/engine';
import type { Rejudging } from '@/lib/wire/traces';
import { policyAt } from '../policy/stored-policy';
import { evaluate } from '../side-thread';

/** What a request did not need at the time was not stored. Under a newer policy it counts as a first try. */
const NOTHING_BEFORE = { totals: {}, counters: { verifications: 0, replans: 0 } };

/** Judges a stored request under its own policy and under today's. It changes nothing and asks no model. */
export async function rejudge(row: RequestRow, todaysVersion: number): Promise<Rejudging> {
  const { tenant_id, proposal, context, verdict, policy_version, engine_version } = row;
  const stored = { policy_version, engine_version, verdict };
  const skip = (skipped: string) => ({ stored, reproduced: null, today: null, lacks: null, skipped });
  if (!proposal || !context) return skip('Its content was erased.');

  try {
    const again =
      engine_version === ENGINE_VERSION
        ? await evaluate(tenant_id, proposal, await policyAt(tenant_id, policy_version), context)
        : undefined;
    const today =
      again && policy_version === todaysVersion
        ? again
        : await evaluate(tenant_id, proposal, await policyAt(tenant_id, todaysVersion), {
            ...NOTHING_BEFORE,
            ...context,
          });
    return {
      stored,
      reproduced: again ? canonicalJson(again.verdict) === canonicalJson(verdict) : null,
      today: { policy_version: todaysVersion, engine_version: ENGINE_VERSION, verdict: today.verdict },
      lacks:
        today.needs === 'sensor'
          ? 'sensor'
          : today.needs === 'review' || today.needs === 'claims'
            ? 'review'
            : null,
      skipped: null,
    };
  } catch (error) {
    if (isProblem(error) && error.code === 'too_complex') return skip('Judging it again took too long.');
    throw error;
  }
}
