import type { Found } from '@/lib/masking/redact/apply';
import type { RunSettings } from '@/lib/policy/sections/runs';
import type { Run } from '@/lib/wire/kinds/run';
import type { Adapter, Intent, Primitive } from '@/lib/wire/pwcli';
import { DATA_CLASSES, type DataClass, levelRank, type SideEffectLevel } from '@/lib/wire/redaction';
import type { RunPlan } from '@/lib/wire/runs';
import { isBuiltIn } from './built-in';
import { rulesAt } from './handling';
import type { Compiled } from './intent';
import { missingPolicies, policiesOf, type Registry } from './registry';

/** A run's `context.facts`: the registry as it stood, and what only the raw proposal shows. */
export interface RunFacts extends Omit<Registry, 'intents'> {
  compiled: Compiled;
  found: Found;
  /** For each source, the kinds of instruction in its text. */
  flags: string[][];
}

/** The parts of a run that reach its runtime. */
export const contentOf = ({ request, sources, parameters }: Run) => ({ request, sources, parameters });

function dataClassesOf(run: Run, intent: Intent | null): DataClass[] {
  const codes = intent?.reasonCodes ?? [];
  const classes = DATA_CLASSES.filter(
    (name) =>
      run.data_classes?.includes(name) ||
      codes.some((code) => code === `data:${name}` || code.startsWith(`data:${name}_`)),
  );
  // Nobody said that it is public.
  return classes.length > 0 ? classes : ['internal'];
}

function questionsFor({ intent, candidates }: Compiled, settings: RunSettings): string[] {
  if (intent && intent.confidence >= settings.min_confidence) return [];
  if (intent?.clarifyingQuestions?.length) return intent.clarifyingQuestions;
  if (candidates.length === 0) return intent ? [`Did you mean ${intent.intent}?`] : [];
  return [`Which of these did you mean: ${candidates.join(', ')}?`];
}

const primitivesFor = (intent: Intent, primitives: Primitive[]): Primitive[] =>
  intent.candidatePanels.flatMap((id) =>
    primitives.filter(
      (primitive) =>
        primitive.id === id &&
        primitive.status !== 'disabled' &&
        primitive.status !== 'hidden' &&
        primitive.allowedIntents.includes(intent.intent),
    ),
  );

interface Demand {
  run: Run;
  level: SideEffectLevel;
  classes: DataClass[];
}

function whyNot(
  adapter: Adapter,
  demand: Demand,
  facts: RunFacts,
  settings: RunSettings,
): string | undefined {
  const { run, level, classes } = demand;
  const { triggerPolicy, inputSources } = adapter.untrustedInputPolicy;
  if (triggerPolicy === 'disabled') return 'its trigger policy is disabled';

  const refused = classes.filter((name) => !adapter.allowedDataClasses.includes(name));
  if (refused.length > 0) return `it does not allow ${refused.join(' or ')} data`;
  if (levelRank(level) > levelRank(adapter.sideEffectLevel))
    return `it is ${adapter.sideEffectLevel} and the run is ${level}`;

  if (triggerPolicy === 'public_read_only') {
    if (level !== 'read_only') return 'its trigger policy allows only read-only runs';
  } else if (run.trigger === 'public' || (run.trigger === 'app' && triggerPolicy === 'trusted_human_only')) {
    return `its trigger policy is ${triggerPolicy} and the trigger is ${run.trigger}`;
  }

  const unexpected = run.sources?.find(({ type }) => type !== 'manual' && !inputSources.includes(type));
  if (unexpected) return `it takes no input from a source of type ${unexpected.type}`;

  const [missing] = missingPolicies(adapter, facts.policies);
  if (missing) return `its redaction policy ${missing} is not registered`;
  const [rule] = rulesAt('before_prompt', classes, {
    adapters: [adapter],
    policies: facts.policies,
    settings,
  });
  if (rule?.handling === 'block')
    return `its redaction policy ${rule.policy.id} blocks ${rule.dataClass} data`;
  return undefined;
}

const leastPrivilegedFirst = (a: Adapter, b: Adapter) =>
  levelRank(a.sideEffectLevel) - levelRank(b.sideEffectLevel) ||
  a.allowedDataClasses.length - b.allowedDataClasses.length ||
  (a.id < b.id ? -1 : 1);

/** Steps 2 and 3: the primitives and the adapter for a compiled intent. */
export function planRun(run: Run, facts: RunFacts, settings: RunSettings, bound: string[] = []): RunPlan {
  const { intent } = facts.compiled;
  const questions = questionsFor(facts.compiled, settings);
  const settled = intent !== null && questions.length === 0;
  const floor = intent?.sideEffectLevel ?? 'read_only';
  const level =
    run.side_effect_level && levelRank(run.side_effect_level) > levelRank(floor)
      ? run.side_effect_level
      : floor;
  const demand = { run, level, classes: dataClassesOf(run, intent) };

  const considered = (settled ? facts.adapters : [])
    .filter(({ id }) =>
      run.adapter_id === undefined ? !isBuiltIn(id) || bound.includes(id) : id === run.adapter_id,
    )
    .filter(({ runtime }) => run.runtime === undefined || runtime === run.runtime)
    .sort(leastPrivilegedFirst)
    .map((adapter) => ({
      adapter,
      why:
        bound.length > 0 && !bound.includes(adapter.id)
          ? 'policy binds this agent to another adapter'
          : whyNot(adapter, demand, facts, settings),
    }));
  const adapter = considered.find(({ why }) => why === undefined)?.adapter ?? null;

  return {
    intent,
    compiled_by: facts.compiled.by,
    questions,
    primitives: settled ? primitivesFor(intent, facts.primitives) : [],
    side_effect_level: level,
    data_classes: demand.classes,
    adapter,
    passed_over: considered.flatMap(({ adapter: { id }, why }) => (why ? [{ adapter_id: id, why }] : [])),
    policies: (adapter ? policiesOf(adapter, facts.policies) : []).map((policy) => ({
      id: policy.id,
      stages: policy.redactionStages,
      review: policy.humanReviewRequired,
    })),
    redactions: facts.found,
    sources: (run.sources ?? []).map(({ type, ref }, index) => ({
      type,
      ref,
      flags: facts.flags[index] ?? [],
    })),
  };
}

/** The adapters that policy binds an agent to. */
export const boundAdapters = (agent: { id: string; name: string }, settings: RunSettings): string[] =>
  settings.bindings
    .filter((binding) => binding.agent === agent.name || binding.agent === agent.id)
    .map((binding) => binding.adapter_id);
