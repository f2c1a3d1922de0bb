import { conflict } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import { NO_FACTS } from '@/lib/judges/run';
import { isBuiltIn } from '@/lib/judges/run/built-in';
import { type Compiled, compileIntent, tightened } from '@/lib/judges/run/intent';
import { contentOf, type RunFacts } from '@/lib/judges/run/plan';
import { findSensitive } from '@/lib/masking/redact/apply';
import { flagInstructions } from '@/lib/masking/redact/instructions';
import { askForIntent } from '@/lib/models/intent';
import type { Run } from '@/lib/wire/kinds/run';
import type { Intent } from '@/lib/wire/pwcli';
import { cachedRegistry, readRegistry } from '../runs/registry';
import { planOf } from '../sessions/governance';
import type { Case, KindHandler } from './handler';

async function compile({ tenantId, policy, proposal: run }: Case<Run>): Promise<Compiled> {
  const { intents } = await cachedRegistry(tenantId);
  const compiled = compileIntent(run, intents);
  const { intent_model, min_confidence } = policy.runs;
  const choices = intents.filter(({ intent }) => !isBuiltIn(intent));
  const isClear = compiled.intent !== null && compiled.intent.confidence >= min_confidence;
  if (isClear || run.intent !== undefined || !intent_model || choices.length === 0) return compiled;
  const intent = await askForIntent(run.request, choices, intent_model);
  return intent ? { ...compiled, intent, by: 'model' } : compiled;
}

/** An intent that was removed, or made stricter, since the run was compiled counts as it is now. */
function underToday(compiled: Compiled, intents: Intent[]): Compiled {
  const { intent, by } = compiled;
  if (!intent || by === 'caller') return compiled;
  const known = intents.find((entry) => entry.intent === intent.intent);
  return known ? { ...compiled, intent: tightened(known, intent) } : { intent: null, by, candidates: [] };
}

function refuseApproval(shown: RequestRow, fresh: RequestRow) {
  const adapter = planOf(fresh)?.adapter;
  if (!adapter)
    return conflict(
      'no_adapter',
      'This run has no clear intent, so nothing could run it. Deny it with a reason.',
    );
  if (adapter.id !== planOf(shown)?.adapter?.id)
    return conflict(
      'adapter_changed',
      `The registry changed, and this would now run on ${adapter.id}. Look again.`,
    );
  return undefined;
}

export const runHandler: KindHandler<Run, RunFacts> = {
  admit: async (subject) => ({
    ...NO_FACTS,
    compiled: await compile(subject),
    found: findSensitive(contentOf(subject.proposal)),
    flags: (subject.proposal.sources ?? []).map(({ text }) => flagInstructions(text ?? '')),
  }),

  // The stored proposal no longer shows what was found in it, so that stands as it was admitted.
  async facts(tx, { proposal }, known) {
    if (!known) throw new Error('A run was judged again without its stored facts.');
    const { adapters, policies, primitives, intents } = await readRegistry(tx);
    const compiled = underToday(known.compiled, intents);
    return {
      ...known,
      compiled,
      adapters: adapters.filter(({ id }) => proposal.adapter_id === undefined || id === proposal.adapter_id),
      policies,
      primitives: primitives.filter(({ id }) => compiled.intent?.candidatePanels.includes(id)),
    };
  },

  refuseApproval,
};
