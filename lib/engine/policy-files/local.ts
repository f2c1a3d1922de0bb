import { z } from 'zod';
import { isRecord, type JsonObject } from '@/lib/core/json';
import { type Mode, strictestMode } from '@/lib/core/vocabulary';
import { DEFAULT_POLICY, type Policy, policySchema } from '@/lib/policy/document';
import { check, type PolicyIssue } from '@/lib/policy/issues';
import { type LocalPolicy, localPolicySchema, mergeSettings, stricterOf } from '@/lib/policy/local';
import { type Rule, ruleSchema } from '@/lib/policy/rules/schema';
import { typingFaultsOfRule, typingFaultsOfSettings } from '@/lib/policy/typing';
import { unknownCategories, warningsOfRule } from '@/lib/policy/warnings';
import { faultsOfRule } from './accept';
import { LGH_DEFAULTS, lghRuleSchema, lghSettings, ruleFromLgh } from './lgh';
import { readYaml } from './yaml';

export interface LocalFile {
  /** As it should appear in a message. */
  path: string;
  text: string;
  /** A repository's files are not trusted with the settings of the user's machine. */
  layer: 'user' | 'repo';
}

export interface FileIssue {
  file: string;
  line: number;
  message: string;
}

/** What only the hook and the CLI read. It is never sent. */
export interface MachineSettings {
  /** The user's to turn on; a repository can only turn it off. */
  allow_passthrough: boolean;
  hook_timeout_seconds?: number;
  laya: { daemon_url?: string; model?: string; device?: string; timeout_seconds?: number };
}

export interface LocalPolicyResult {
  /** For `context.local_policy`; absent when the files ask for nothing. A file with an error adds nothing to it. */
  local_policy?: JsonObject;
  settings: MachineSettings;
  errors: FileIssue[];
  warnings: FileIssue[];
}

const TENANT_ONLY = Object.keys(policySchema.shape).filter(
  (key) => !Object.hasOwn(localPolicySchema.shape, key),
);

const fileSchema = z
  .strictObject({ ...localPolicySchema.shape, ...lghSettings, rules: z.array(z.unknown()).max(500) })
  .partial();
type Settings = z.infer<typeof fileSchema>;

interface Notes {
  errors: PolicyIssue[];
  warnings: PolicyIssue[];
}

function readRule(written: unknown): { rule?: Rule; issues?: PolicyIssue[] } {
  const isLgh =
    isRecord(written) && !('decision' in written) && ('evaluator' in written || 'disposition' in written);
  if (!isLgh) {
    const { value, issues } = check(ruleSchema, written);
    return { rule: value, issues };
  }
  const { value, issues } = check(lghRuleSchema, written);
  return { rule: value && ruleFromLgh(value), issues };
}

function readRules(written: unknown[], policy: Policy, notes: Notes): Rule[] {
  const ids = new Set<string>();
  return written.flatMap((item, index) => {
    const { rule, issues = [] } = readRule(item);
    if (rule && ids.has(rule.id))
      issues.push({ path: ['id'], message: `Two rules have the id "${rule.id}"` });
    if (rule && rule.decision !== 'ALLOW') issues.push(...faultsOfRule(rule, policy));
    notes.errors.push(...issues.map(({ path, message }) => ({ path: ['rules', index, ...path], message })));
    if (!rule) return [];
    ids.add(rule.id);
    for (const { path, message } of [...typingFaultsOfRule(rule), ...warningsOfRule(rule)])
      notes.warnings.push({ path: ['rules', index, ...path], message });
    if (rule.decision === 'ALLOW') {
      notes.warnings.push({
        path: ['rules', index],
        message: `Rule ${rule.id} is ignored: only the server's policy can allow`,
      });
      return [];
    }
    const { examples: _examples, ...sent } = rule;
    return [sent];
  });
}

/** Warns of what has no effect from this file: settings that loosen, and those that belong elsewhere. */
function noteIgnored(settings: Settings, layer: LocalFile['layer'], notes: Notes): void {
  const ignore = (path: string[], why: string) => notes.warnings.push({ path, message: `Ignored: ${why}` });
  for (const key of ['known_test_commands', 'known_lint_commands', 'known_typecheck_commands'] as const) {
    if (settings[key]?.length)
      ignore([key], "it would loosen the policy. Use known_commands in the server's policy");
  }
  const { hook_timeout_seconds, daemon_host, daemon_port } = settings;
  const given: [string[], unknown][] = [
    ...Object.entries({ hook_timeout_seconds, daemon_host, daemon_port }).map(
      ([key, value]): [string[], unknown] => [[key], value],
    ),
    ...(['laya', 'review', 'teacher', 'human'] as const).flatMap((section) =>
      Object.entries(settings[section] ?? {}).map(([key, value]): [string[], unknown] => [
        [section, key],
        value,
      ]),
    ),
  ];
  for (const [path, value] of given) {
    const name = path.join('.');
    if (
      value === undefined ||
      name === 'laya.thresholds' ||
      JSON.stringify(value) === JSON.stringify(LGH_DEFAULTS[name])
    )
      continue;
    if (/^(?:review|teacher|human)\.|temperatures/.test(name))
      ignore(path, "the server's policy and settings decide this");
    else if (layer === 'repo') ignore(path, "only the user's own file can set this");
  }
}

function localPolicyIn(settings: Settings, notes: Notes): LocalPolicy {
  const local: LocalPolicy = Object.fromEntries(
    Object.entries(settings).filter(
      ([key]) => key !== 'rules' && Object.hasOwn(localPolicySchema.shape, key),
    ),
  );
  if (settings.laya?.thresholds) local.thresholds = { ...settings.laya.thresholds, ...local.thresholds };
  // LGH's sample file calls `main` production, which would hold every edit and test on it.
  const branches = settings.environment?.production_branches ?? [];
  if (branches.includes('main')) {
    notes.warnings.push({
      path: ['environment', 'production_branches'],
      message:
        '`main` is not taken for production. To mean it, list it under a top-level production_branches',
    });
  }
  const others = branches.filter((branch) => branch !== 'main');
  if (others.length > 0) local.production_branches = [...(local.production_branches ?? []), ...others];
  return local;
}

function applyMachineSettings(
  machine: MachineSettings,
  settings: Settings,
  layer: LocalFile['layer'],
  notes: Notes,
): void {
  if (layer === 'repo') {
    if (settings.allow_passthrough === false) machine.allow_passthrough = false;
    if (settings.allow_passthrough && !machine.allow_passthrough) {
      notes.warnings.push({ path: ['allow_passthrough'], message: 'Ignored: it would loosen the policy' });
    }
    return;
  }
  const { thresholds: _thresholds, temperatures: _temperatures, ...laya } = settings.laya ?? {};
  const { daemon_host, daemon_port } = settings;
  if (daemon_host ?? daemon_port)
    machine.laya.daemon_url = `http://${daemon_host ?? '127.0.0.1'}:${daemon_port ?? 8765}`;
  Object.assign(machine.laya, laya);
  machine.allow_passthrough = settings.allow_passthrough ?? machine.allow_passthrough;
  if (settings.hook_timeout_seconds) machine.hook_timeout_seconds = settings.hook_timeout_seconds;
}

/**
 * Turns the user's and the repository's files, ours or LGH's, into the local policy that goes with each call.
 * `above` is what they are compared with for warnings; the server does the real merge.
 */
export function readLocalPolicy(
  files: LocalFile[],
  above: { policy?: Policy; mode?: Mode } = {},
): LocalPolicyResult {
  const result: LocalPolicyResult = {
    settings: { allow_passthrough: false, laya: {} },
    errors: [],
    warnings: [],
  };
  let policy = above.policy ?? DEFAULT_POLICY;
  let combined: LocalPolicy = {};

  for (const { path, text, layer } of files.toSorted(
    (a, b) => Number(a.layer === 'repo') - Number(b.layer === 'repo'),
  )) {
    const file = readYaml(text);
    result.errors.push(...file.errors.map((error) => ({ file: path, ...error })));
    if (!file.value) continue;
    const placed = (issues: PolicyIssue[]) =>
      issues.map((issue) => ({ file: path, ...file.locate(issue) })).sort((a, b) => a.line - b.line);

    const notes: Notes = { errors: [], warnings: [] };
    const own = Object.entries(file.value).filter(([key]) => {
      if (TENANT_ONLY.includes(key))
        notes.warnings.push({ path: [key], message: "Ignored: only the server's policy can set this" });
      return !TENANT_ONLY.includes(key);
    });
    const { value: settings, issues = [] } = check(fileSchema, Object.fromEntries(own));
    const rules = readRules(
      Array.isArray(file.value.rules) ? file.value.rules.slice(0, 500) : [],
      policy,
      notes,
    );
    result.errors.push(...placed([...issues, ...notes.errors]));
    if (!settings || notes.errors.length > 0) continue;

    const local = { ...localPolicyIn(settings, notes), ...(rules.length > 0 && { rules }) };
    policy = mergeSettings(policy, local, (where, given, kept) => {
      const isLgh = where[0] === 'thresholds' && !settings.thresholds;
      notes.warnings.push({
        path: isLgh ? ['laya', ...where] : where,
        message: `Ignored: ${given} would loosen the policy, which has ${kept}`,
      });
    });
    const mode = strictestMode([above.mode, combined.mode, local.mode]);
    if (local.mode && local.mode !== mode) {
      notes.warnings.push({
        path: ['mode'],
        message: `Ignored: ${local.mode} would loosen the mode, which is ${mode}`,
      });
    }
    combined = stricterOf(combined, local);
    notes.warnings.push(
      ...typingFaultsOfSettings(local),
      ...unknownCategories(local.enforce_categories ?? [], policy, combined.rules),
    );
    noteIgnored(settings, layer, notes);
    applyMachineSettings(result.settings, settings, layer, notes);
    result.warnings.push(...placed(notes.warnings));
  }
  const json: JsonObject = JSON.parse(JSON.stringify(combined));
  return Object.keys(json).length > 0 ? { ...result, local_policy: json } : result;
}

export const describeFileIssue = ({ file, line, message }: FileIssue): string =>
  `${file}:${line}: ${message}`;
