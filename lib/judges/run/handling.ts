import { classesOf, type Found, type Replacement, type Replacements } from '@/lib/masking/redact/apply';
import type { RunSettings } from '@/lib/policy/sections/runs';
import type { Adapter, RedactionPolicy } from '@/lib/wire/pwcli';
import {
  type DataClass,
  DETECTED_CLASSES,
  type DetectedClass,
  HANDLINGS,
  type Handling,
  type Stage,
} from '@/lib/wire/redaction';
import { policiesOf } from './registry';

/** The adapters that govern something, with the tenant's redaction policies and settings. */
export interface Governance {
  adapters: Adapter[];
  policies: RedactionPolicy[];
  settings: RunSettings;
}

export const CLASS_WORDS: Record<DataClass, string> = {
  public: 'public data',
  internal: 'internal data',
  confidential: 'confidential data',
  restricted: 'restricted data',
  pii: 'personal data',
  financial: 'financial data',
  health: 'health data',
  child_minor: "a child's data",
  secrets: 'a secret',
};

const STAGE_WORDS: Record<Stage, string> = {
  before_prompt: 'a prompt',
  before_tool: 'a tool',
  before_artifact: 'an artifact',
  before_external_call: 'an outside service',
  before_memory_write: 'memory',
  before_log: 'a log',
};

const replaces = (handling: Handling): handling is Exclude<Replacement, 'allow'> =>
  handling !== 'allow' && handling !== 'block' && handling !== 'require_approval';

const strictest = <T extends Handling>(a: T, b: T): T =>
  HANDLINGS.indexOf(b) > HANDLINGS.indexOf(a) ? b : a;

/** A policy that lists no mask replaces values in the first way that it does list. */
const replacementOf = (policy: RedactionPolicy): Replacement =>
  policy.actions.includes('mask') ? 'mask' : (policy.actions.find(replaces) ?? 'mask');

function handlingOf(policy: RedactionPolicy, dataClass: DataClass, settings: RunSettings): Handling {
  const chosen = settings.handlings.find(
    (entry) => entry.policy_id === policy.id && entry.data_class === dataClass,
  )?.handling;
  if (chosen && policy.actions.includes(chosen)) return chosen;
  return policy.defaultHandling === 'mask' ? replacementOf(policy) : policy.defaultHandling;
}

export interface Rule {
  policy: RedactionPolicy;
  dataClass: DataClass;
  handling: Handling;
}

/** What each policy in force says about these classes at a stage, strictest first. */
export function rulesAt(stage: Stage, classes: readonly DataClass[], governance: Governance): Rule[] {
  const policies = new Set(
    governance.adapters.flatMap((adapter) => policiesOf(adapter, governance.policies)),
  );
  return [...policies]
    .filter((policy) => policy.redactionStages.includes(stage))
    .flatMap((policy) =>
      classes
        .filter((dataClass) => policy.dataClasses.includes(dataClass))
        .map((dataClass) => ({
          policy,
          dataClass,
          handling: handlingOf(policy, dataClass, governance.settings),
        })),
    )
    .sort((a, b) => HANDLINGS.indexOf(b.handling) - HANDLINGS.indexOf(a.handling));
}

/** The rule that stops what was found, if any. A log is always written, so there it is replaced instead. */
export function stopAt(stage: Stage, found: Found, governance: Governance): Rule | undefined {
  const [rule] = stage === 'before_log' ? [] : rulesAt(stage, classesOf(found), governance);
  return rule?.handling === 'block' || rule?.handling === 'require_approval' ? rule : undefined;
}

function mayPass(stage: Stage, dataClass: DetectedClass, adapters: Adapter[]): boolean {
  // A tool that needs a credential must not be run with a mask in its place.
  if (stage === 'before_tool') return true;
  if (dataClass === 'secrets')
    return (
      stage !== 'before_log' &&
      adapters.length > 0 &&
      adapters.every(
        (adapter) =>
          adapter.untrustedInputPolicy.secretExposureAllowed &&
          adapter.allowedDataClasses.includes('secrets'),
      )
    );
  return (
    stage !== 'before_prompt' || adapters.every((adapter) => adapter.allowedDataClasses.includes(dataClass))
  );
}

/** How each class is replaced in whatever passes a stage, at once or after an approval. */
export function replacementsAt(stage: Stage, governance: Governance): Replacements {
  const entries = DETECTED_CLASSES.map((dataClass) => {
    const passes = mayPass(stage, dataClass, governance.adapters);
    const asked = rulesAt(stage, [dataClass], governance).map(({ policy, handling }): Replacement => {
      if (handling === 'allow' || replaces(handling)) return handling;
      return handling === 'require_approval' && passes && stage !== 'before_log'
        ? 'allow'
        : replacementOf(policy);
    });
    const replacement = asked.reduce(strictest, 'allow');
    return [dataClass, replacement === 'allow' && !passes ? 'mask' : replacement];
  });
  return Object.fromEntries(entries) as Replacements;
}

export function sentenceFor({ policy, dataClass, handling }: Rule, stage: Stage): string {
  const says =
    handling === 'block' ? 'forbids' : handling === 'require_approval' ? 'leaves to a person' : 'masks';
  return `Passes ${CLASS_WORDS[dataClass]} to ${STAGE_WORDS[stage]}, which the redaction policy ${policy.id} ${says}.`;
}
