import { and, inArray, isNotNull, or } from 'drizzle-orm';
import { requests } from '@/lib/db/schema/requests';
import { adapterUses, screenings } from '@/lib/db/schema/runs';
import { policiesOf } from '@/lib/judges/run/registry';
import type { Write } from '@/lib/ledger/writer';
import type { Change } from '../kinds/handler';
import { planOf, wentAhead } from './governance';
import { sessionKey } from './key';

function usesIn({ before, after, raw }: Change): { adapter_id: string; policy_ids: string[] }[] {
  if (after.kind === 'run') {
    const plan = wentAhead(after) && before?.status !== after.status ? planOf(after) : null;
    return plan?.adapter
      ? [{ adapter_id: plan.adapter.id, policy_ids: plan.policies.map(({ id }) => id) }]
      : [];
  }
  const governance = raw && after.context?.session;
  return (governance?.adapters ?? []).map((adapter) => ({
    adapter_id: adapter.id,
    policy_ids: policiesOf(adapter, governance?.policies ?? []).map(({ id }) => id),
  }));
}

export async function recordUses(write: Write, change: Change): Promise<void> {
  const { origin, agent_id, session_id } = change.after;
  for (const { adapter_id, policy_ids } of origin === 'live' ? usesIn(change) : []) {
    const set = { policy_ids, used_at: write.now };
    await write.tx
      .insert(adapterUses)
      .values({
        tenant_id: write.tenantId,
        session_key: sessionKey(agent_id, session_id ?? ''),
        adapter_id,
        ...set,
      })
      .onConflictDoUpdate({
        target: [adapterUses.tenant_id, adapterUses.session_key, adapterUses.adapter_id],
        set,
      });
  }
}

/** That a source was read stays, so that erasing cannot make a session trusted again. Its name goes. */
export async function eraseSources(write: Write, ids: string[]): Promise<void> {
  const sessions = await write.tx
    .selectDistinct({ agent: requests.agent_id, session: requests.session_id })
    .from(requests)
    .where(inArray(requests.id, ids));
  const keys = sessions.flatMap(({ agent, session }) => (session ? [sessionKey(agent, session)] : []));
  await write.tx
    .update(screenings)
    .set({ source_ref: null })
    .where(
      and(
        isNotNull(screenings.source_ref),
        or(inArray(screenings.run_id, ids), inArray(screenings.session_key, keys)),
      ),
    );
}
