import { z } from 'zod';
import { isRecord } from '@/lib/core/json';
import { MODES, type Mode, strictestDecision, strictestMode } from '@/lib/core/vocabulary';
import { guardSettingsOf, unknownToolDecision } from './built-in';
import { type Policy, PRESETS, phrases, threshold } from './document';
import { check, describeIssue } from './issues';
import { decisionWord, listOf, type Rule, ruleSchema, word } from './rules/schema';

export const localThresholds = z
  .strictObject({
    confidence: threshold,
    destructive: threshold,
    sensitive: threshold,
    external_impact: threshold,
    verification: threshold,
  })
  .partial();

/** What a user or a repository may add to the tenant's policy: `context.local_policy` on the wire. */
export const localPolicySchema = z
  .strictObject({
    mode: word(MODES),
    preset: word(PRESETS),
    survey: word(['full', 'tighten']),
    rules: z.array(ruleSchema).max(1000),
    unknown_tools: decisionWord,
    enforce_categories: phrases,
    protected_branches: phrases,
    production_branches: phrases,
    protected_paths: phrases,
    delete_threshold: z.int().min(0),
    max_verification_cycles: z.int().min(0),
    max_replans_per_action: z.int().min(0),
    require_tests: z.boolean(),
    thresholds: localThresholds,
  })
  .partial();
export type LocalPolicy = z.infer<typeof localPolicySchema>;

export interface Tightened {
  /** The tenant's policy with the stricter of each setting. Its `rules` are still the tenant's. */
  policy: Policy;
  rules: Rule[];
  /** How many patterns and conditions those rules have. */
  patterns: number;
  mode?: Mode;
  /** The built-in rules may read a call differently than under the tenant's policy. */
  changesGuard: boolean;
  warnings: string[];
  /** Why a part of it could not be read. */
  fault?: string;
}

const union = (a: string[] = [], b: string[] = []) => [...new Set([...a, ...b])];
const either = <T>(a: T | undefined, b: T | undefined, pick: (a: T, b: T) => T) =>
  a === undefined || b === undefined ? (a ?? b) : pick(a, b);

const LISTS = ['enforce_categories', 'protected_branches', 'production_branches', 'protected_paths'] as const;
const LIMITS = ['delete_threshold', 'max_verification_cycles', 'max_replans_per_action'] as const;
const THRESHOLDS = localThresholds.keyof().options;

/** The stricter of each setting that either layer has. Rules and lists add up. */
export function stricterOf(a: LocalPolicy, b: LocalPolicy): LocalPolicy {
  const merged: LocalPolicy = {
    mode: either(a.mode, b.mode, (...modes) => strictestMode(modes)),
    preset: either(a.preset, b.preset, (first, second) => (first === 'strict' ? first : second)),
    survey: either(a.survey, b.survey, (first, second) => (first === 'tighten' ? first : second)),
    unknown_tools: either(a.unknown_tools, b.unknown_tools, (...decisions) => strictestDecision(decisions)),
    require_tests: either(a.require_tests, b.require_tests, (first, second) => first || second),
    rules: either(a.rules, b.rules, (first, second) => [...first, ...second]),
    thresholds: either(a.thresholds, b.thresholds, (first, second) =>
      Object.fromEntries(
        THRESHOLDS.map((key) => [
          key,
          either(first[key], second[key], key === 'confidence' ? Math.max : Math.min),
        ]),
      ),
    ),
  };
  for (const key of LISTS) merged[key] = either(a[key], b[key], union);
  for (const key of LIMITS) merged[key] = either(a[key], b[key], Math.min);
  return merged;
}

/** The policy with each local setting that tightens it. `onIgnored` hears of those that would loosen it. */
export function mergeSettings(
  policy: Policy,
  local: LocalPolicy,
  onIgnored: (path: string[], given: unknown, kept: unknown) => void,
): Policy {
  const unknown_tools = unknownToolDecision(policy);
  const byPreset = local.preset === 'strict' ? 'HUMAN_APPROVAL' : undefined;
  const strictest = stricterOf(
    {
      ...policy,
      unknown_tools: strictestDecision([unknown_tools, byPreset]),
      thresholds: policy.sensor.thresholds,
    },
    local,
  );
  for (const key of ['preset', 'survey', 'unknown_tools', 'require_tests', ...LIMITS] as const) {
    if (local[key] !== undefined && local[key] !== strictest[key])
      onIgnored([key], local[key], strictest[key]);
  }
  for (const key of THRESHOLDS) {
    const [given, kept] = [local.thresholds?.[key], strictest.thresholds?.[key]];
    if (given !== undefined && given !== kept) onIgnored(['thresholds', key], given, kept);
  }
  const { mode: _mode, rules: _rules, thresholds, ...settings } = strictest;
  return {
    ...policy,
    ...settings,
    sensor: { ...policy.sensor, thresholds: { ...policy.sensor.thresholds, ...thresholds } },
  };
}

const LONGEST_SETTING = 200_000;

function tightenAfresh(policy: Policy, document: Record<string, unknown>): Tightened {
  const warnings: string[] = [];
  const faults: string[] = [];
  const local: LocalPolicy = {};
  // Key by key, so that one bad setting does not cost the others their force.
  for (const [key, given] of Object.entries(document)) {
    if (!Object.hasOwn(localPolicySchema.shape, key)) {
      if (warnings.length < 20)
        warnings.push(`Local ${key.slice(0, 80)} is ignored: local policy cannot set it.`);
      continue;
    }
    if ((JSON.stringify(given)?.length ?? 0) > LONGEST_SETTING) {
      faults.push(`${key}: it is over ${LONGEST_SETTING} characters`);
      continue;
    }
    const { value, issues } = check(localPolicySchema, { [key]: given });
    if (issues) faults.push(...issues.slice(0, 1).map(describeIssue));
    else Object.assign(local, value);
  }
  const rules = (local.rules ?? []).filter((rule) => {
    if (rule.decision === 'ALLOW')
      warnings.push(`Local rule ${rule.id} is ignored: local policy cannot allow.`);
    return rule.decision !== 'ALLOW';
  });
  const merged = mergeSettings(policy, local, (path, given, kept) =>
    warnings.push(`Local ${path.join('.')} is ignored: ${given} would loosen the policy, which has ${kept}.`),
  );
  const changesGuard = JSON.stringify(guardSettingsOf(merged)) !== JSON.stringify(guardSettingsOf(policy));
  const patterns = rules.flatMap(({ command, except, path, when, if: expression }) =>
    [command, except, path, when, expression].flatMap(listOf),
  ).length;
  return { policy: merged, rules, patterns, mode: local.mode, changesGuard, warnings, fault: faults[0] };
}

const CACHED_PER_POLICY = 64;
const LONGEST_CACHED = 250_000;
const cache = new WeakMap<Policy, Map<string, Tightened>>();

/** Merges a local policy into the tenant's, keeping only what tightens. An agent sends the same one each time. */
export function tighten(policy: Policy, document: unknown): Tightened | undefined {
  if (!isRecord(document)) return undefined;
  const key = JSON.stringify(document);
  const known = cache.get(policy) ?? new Map<string, Tightened>();
  let tightened = known.get(key);
  if (tightened) return tightened;
  tightened = tightenAfresh(policy, document);
  if (known.size >= CACHED_PER_POLICY) known.clear();
  if (key.length <= LONGEST_CACHED) cache.set(policy, known.set(key, tightened));
  return tightened;
}

/** What the built-in rules read, once a local policy has tightened the tenant's. */
export const guardSettingsUnder = (policy: Policy, document: unknown) =>
  guardSettingsOf(tighten(policy, document)?.policy ?? policy);
