import type { JsonObject } from '@/lib/core/json';
import { MASK_ALL, type Replacements, redact } from '@/lib/masking/redact/apply';
import type { Policy } from '@/lib/policy/document';
import type { Finding } from '@/lib/wire/finding';
import type { Run } from '@/lib/wire/kinds/run';
import type { Adapter, Intent } from '@/lib/wire/pwcli';
import type { DataClass, DetectedClass } from '@/lib/wire/redaction';
import type { RunPlan } from '@/lib/wire/runs';
import type { ContextWith, Judge } from '../judge';
import { CLASS_WORDS, type Governance, replacementsAt, rulesAt, sentenceFor, stopAt } from './handling';
import { boundAdapters, contentOf, planRun, type RunFacts } from './plan';

const SENSITIVE: DataClass[] = ['restricted', 'pii', 'financial', 'health', 'child_minor', 'secrets'];

export const NO_FACTS: RunFacts = {
  adapters: [],
  primitives: [],
  policies: [],
  compiled: { intent: null, by: 'words', candidates: [] },
  found: {},
  flags: [],
};

function survey(run: Run, policy: Policy, context: ContextWith<RunFacts>) {
  const facts = { ...NO_FACTS, ...context.facts };
  const plan = planRun(run, facts, policy.runs, boundAdapters(context.agent, policy.runs));
  const adapters = plan.adapter ? [plan.adapter] : [];
  return { facts, plan, governance: { adapters, policies: facts.policies, settings: policy.runs } };
}

const finding = (
  rule: string,
  decision: Finding['decision'],
  sentence: string,
  advice?: string,
): Finding => ({
  rule_id: `run.${rule}`,
  category: 'runtime',
  decision,
  sentence,
  ...(advice && { advice }),
});

function refusal(run: Run, plan: RunPlan): Finding {
  if (plan.questions.length > 0) {
    const questions = plan.questions.join(' ');
    return finding(
      'unclear_intent',
      'REPLAN',
      `The request does not clearly match one intent. ${questions}`,
      questions,
    );
  }
  if (!plan.intent)
    return finding(
      'no_intent',
      'BLOCK',
      'No registered intent matches the request.',
      'Register an intent, or name a built-in one such as doorward:read_only.',
    );
  const reasons = plan.passed_over.map(({ adapter_id, why }) => `${adapter_id}: ${why}`).join('; ');
  const wanted = [run.adapter_id, run.runtime].filter(Boolean).join(' for ');
  return finding(
    'no_adapter',
    'BLOCK',
    `No adapter fits this run (${reasons || (wanted ? `${wanted} is not registered` : 'none is registered')}).`,
    'Narrow the run, or ask an admin to register an adapter that allows it.',
  );
}

/** `support:answer_ticket` reads "answer ticket". A built-in intent says nothing that its adapter does not. */
function purposeOf({ intent }: Intent, { title }: Adapter): string {
  const words = intent.slice(intent.indexOf(':') + 1).replace(/[:_.-]+/g, ' ');
  return `${intent.startsWith('doorward:') ? '' : `: ${words}`}, on "${title}"`;
}

/** Step 6: why a person must see the run first. */
function holds(plan: RunPlan, intent: Intent, adapter: Adapter, governance: Governance): Finding[] {
  const hold = (rule: string, sentence: string) => finding(rule, 'HUMAN_APPROVAL', sentence);
  const findings: Finding[] = [];
  const asker = [
    intent.approvalRequired && 'its intent',
    adapter.approvalRequired && 'its adapter',
    plan.primitives.some((primitive) => primitive.approvalRequired) && 'its primitive',
  ].find(Boolean);
  if (plan.side_effect_level === 'state_change')
    findings.push(hold('state_change', `Starts a run that can change things${purposeOf(intent, adapter)}.`));
  else if (asker)
    findings.push(
      hold(
        'approval_required',
        `Starts a run that needs approval, as ${asker} says${purposeOf(intent, adapter)}.`,
      ),
    );
  if (plan.compiled_by === 'caller')
    findings.push(
      hold('unregistered_intent', `The agent wrote this run's intent itself; it is not registered.`),
    );

  // Declared data cannot be picked out of the text, so a policy that would mask it needs a person instead.
  const covered = rulesAt('before_prompt', plan.data_classes, governance)
    .filter(({ handling }) => handling !== 'allow')
    .map(({ dataClass }) => dataClass);
  const moved = plan.data_classes.filter((name) => SENSITIVE.includes(name) || covered.includes(name));
  if (moved.length > 0)
    findings.push(
      hold(
        'sensitive_data',
        `Hands ${moved.map((name) => CLASS_WORDS[name]).join(' and ')} to ${adapter.title}.`,
      ),
    );
  return findings;
}

function redactionFindings(facts: RunFacts, adapter: Adapter, governance: Governance): Finding[] {
  return stagesOfPrompt(adapter).flatMap((stage) => {
    const rule = stopAt(stage, facts.found, governance);
    if (!rule) return [];
    const blocks = rule.handling === 'block';
    return finding(
      blocks ? 'redaction_block' : 'redaction_approval',
      blocks ? 'BLOCK' : 'HUMAN_APPROVAL',
      sentenceFor(rule, stage),
      'Leave the sensitive values out of the request.',
    );
  });
}

/** A prompt for a runtime on someone else's machine is an external call too. */
export const stagesOfPrompt = ({ executionMode }: Adapter) =>
  executionMode === 'remote' || executionMode === 'managed_service'
    ? (['before_prompt', 'before_external_call'] as const)
    : (['before_prompt'] as const);

const flagFindings = (plan: RunPlan): Finding[] =>
  plan.sources
    .filter(({ flags }) => flags.length > 0)
    .map(({ ref, flags }) =>
      finding(
        'instructions_in_source',
        'ALLOW',
        `The source ${ref} appears to hold instructions (${flags.join(', ')}).`,
      ),
    );

/** The record keeps no value that a log may not have, or that the runtime will not get. */
function replacementsForRecord(governance: Governance): Replacements {
  const [log, prompt] = [
    replacementsAt('before_log', governance),
    replacementsAt('before_prompt', governance),
  ];
  const how = (name: DetectedClass) => (log[name] === 'allow' && prompt[name] === 'allow' ? 'allow' : 'mask');
  return { secrets: 'mask', pii: how('pii'), financial: how('financial') };
}

export const runJudge: Judge<Run, RunFacts, RunPlan> = {
  action: ({ goal, session_id, parent_id, agent_id, ask, ...action }) => action as JsonObject,

  text: (run) => run.request,

  redact(run, policy, context) {
    const { plan, governance } = survey(run, policy, context);
    const replacements = plan.adapter ? replacementsForRecord(governance) : MASK_ALL;
    const content = { ...contentOf(run), goal: run.goal };
    const { value } = redact(content, replacements);
    if (value === content) return run;
    return { ...run, ...Object.fromEntries(Object.entries(value).filter(([, part]) => part !== undefined)) };
  },

  forRecord: (run) =>
    run.sources?.some(({ text }) => text !== undefined)
      ? { ...run, sources: run.sources.map(({ type, ref }) => ({ type, ref })) }
      : run,

  judge(run, policy, context) {
    const { facts, plan, governance } = survey(run, policy, context);
    const { intent, adapter } = plan;
    if (!intent || !adapter)
      return { summary: 'A run that has no adapter.', findings: [refusal(run, plan)], detail: plan };
    return {
      summary: `Starts a run${purposeOf(intent, adapter)}.`,
      findings: [
        ...holds(plan, intent, adapter, governance),
        ...redactionFindings(facts, adapter, governance),
        ...flagFindings(plan),
      ],
      detail: plan,
    };
  },
};
