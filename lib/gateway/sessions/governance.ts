import { eq } from 'drizzle-orm';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { Governance } from '@/lib/judges/run/handling';
import { boundAdapters } from '@/lib/judges/run/plan';
import { missingPolicies, RUNTIME_OF_CLIENT } from '@/lib/judges/run/registry';
import { storedDetail } from '@/lib/judges/stored';
import { maskText } from '@/lib/masking';
import type { RunPlan } from '@/lib/wire/runs';
import type { SessionFacts } from '@/lib/wire/session';
import type { Case } from '../kinds/handler';
import { cachedRegistry, readRegistry } from '../runs/registry';

/** What an agent says about where a call comes from. Each claim can only add an adapter. */
export interface Claims {
  run_id?: string;
  adapter_id?: string;
  client?: string;
}

export type Governed = Governance & Pick<SessionFacts, 'run' | 'fault'>;

export const planOf = ({ verdict }: Pick<RequestRow, 'verdict'>): RunPlan | null =>
  storedDetail('run', verdict) ?? null;

export const wentAhead = ({ status }: Pick<RequestRow, 'status'>): boolean =>
  status === 'allowed' || status === 'redeemed';

async function findRun(tx: Tx, id: string) {
  const { kind, status, origin, agent_id, verdict, outcome } = requests;
  const [row] = await tx
    .select({ kind, status, origin, agent_id, verdict, outcome })
    .from(requests)
    .where(eq(requests.id, id));
  return row?.kind === 'run' ? row : undefined;
}

function whyInactive(
  run: NonNullable<Awaited<ReturnType<typeof findRun>>>,
  agentId: string,
): string | undefined {
  if (run.agent_id !== agentId) return 'belongs to another agent';
  if (run.status === 'approved') return 'has not been started';
  if (!wentAhead(run) || run.origin !== 'live')
    return `is ${run.origin === 'live' ? run.status : 'not live'}`;
  if (run.outcome) return 'has finished';
  return planOf(run)?.adapter ? undefined : 'was erased';
}

/** Every adapter that applies: by the agent's bindings, its run, its client and its own claim. Under the lock it needs `tx`. */
export async function governanceOf(
  { tenantId, agent, policy }: Omit<Case, 'proposal'>,
  claims: Claims,
  tx?: Tx,
): Promise<Governed> {
  const registry = await (tx ? readRegistry(tx) : cachedRegistry(tenantId));
  const settings = policy.runs;
  const governed: Governed = { adapters: [], policies: registry.policies, settings };
  const refuse = (code: string, sentence: string) => ({ ...governed, fault: { code, sentence } });

  const named = boundAdapters(agent, settings);
  if (claims.adapter_id !== undefined) named.push(claims.adapter_id);
  const { run_id } = claims;
  const run =
    run_id && (await (tx ? findRun(tx, run_id) : withTenant(tenantId, (own) => findRun(own, run_id))));
  if (run) {
    const why = whyInactive(run, agent.id);
    const plan = planOf(run);
    if (why || !plan?.adapter) return refuse('inactive_run', `Is a step of a run that ${why}.`);
    governed.run = { id: run_id, level: plan.side_effect_level };
    named.push(plan.adapter.id);
  }

  const unknown = named.find((id) => !registry.adapters.some((adapter) => adapter.id === id));
  if (unknown !== undefined)
    return refuse(
      'unknown_adapter',
      `Comes through the adapter ${maskText(unknown).slice(0, 200).toWellFormed()}, which is not registered.`,
    );
  const runtime = settings.match_clients ? RUNTIME_OF_CLIENT.get(claims.client) : undefined;
  governed.adapters = registry.adapters.filter(
    (adapter) => named.includes(adapter.id) || adapter.runtime === runtime,
  );

  for (const adapter of governed.adapters) {
    const [missing] = missingPolicies(adapter, registry.policies);
    if (missing)
      return refuse(
        'missing_policy',
        `Comes through the adapter ${adapter.id}, whose redaction policy ${missing} is not registered.`,
      );
    if (adapter.untrustedInputPolicy.triggerPolicy === 'disabled')
      return refuse('disabled_adapter', `Comes through the adapter ${adapter.id}, which is disabled.`);
  }
  return governed;
}
