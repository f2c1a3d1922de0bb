import { and, inArray, isNotNull, or } from 'drizzle-orm';
import type { RequestRow } from '@/lib/db/schema/requests';
import { requests } from '@/lib/db/schema/requests';
import { adapterUses, screenings } from '@/lib/db/schema/runs';
import { policiesOf } from '@/lib/judges/run/registry';
import type { Write } from '@/lib/ledger/writer';
import type { Source } from '@/lib/wire/kinds/run';
import type { SourceRead } from '@/lib/wire/runs';
import type { Change } from '../kinds/handler';
import { readSources } from '../side-thread';
import { addReads, KnownSessions, keysOf } from './facts';
import { planOf, wentAhead } from './governance';
import { gistOf, type Stretch } from './history';
import { runKey, sessionKey } from './key';
import { followRefusals } from './refusals';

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

async function recordUses(write: Write, change: Change): Promise<void> {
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

export const stretchOf = (row: Pick<RequestRow, 'agent_id' | 'session_id' | 'parent_id'>): Stretch => ({
  agentId: row.agent_id,
  sessionId: row.session_id,
  runId: row.parent_id,
});

/** What a request brings into its session once it goes ahead. `known` saves reading a tool call again. */
export function readsOf(row: RequestRow, known?: Source[]): SourceRead[] {
  if (!row.proposal || !wentAhead(row) || !['live', 'offline'].includes(row.origin)) return [];
  const sources = row.kind === 'tool_call' && known ? known : gistOf(row.proposal, row).reads;
  return sources.map((source) => ({
    flags: [],
    ...source,
    at: row.created_at.toISOString(),
    request_id: row.id,
  }));
}

/** An arrival's reads are added by its batch, which has the sessions' rows at hand. */
export async function followSession(write: Write, change: Change): Promise<void> {
  const { before, after } = change;
  await recordUses(write, change);
  await followRefusals(write, change);
  if (!before || wentAhead(before) || !wentAhead(after) || !(after.session_id || after.parent_id)) return;
  const sources = after.proposal?.kind === 'tool_call' ? await readSources(write, after.proposal) : undefined;
  await addReads(write, stretchOf(after), readsOf(after, sources));
}

/** That a source was read stays, so that erasing cannot make a session trusted again. Its name goes. */
export async function eraseSources(write: Write, ids: string[]): Promise<void> {
  const { id, agent_id, session_id, parent_id } = requests;
  const rows = await write.tx
    .select({ id, agent_id, session_id, parent_id })
    .from(requests)
    .where(inArray(id, ids));
  const keys = [...new Set(rows.flatMap((row) => [...keysOf(stretchOf(row)), runKey(row.agent_id, row.id)]))];
  await (await KnownSessions.fetch(write.tx, keys, write)).eraseNames();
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
