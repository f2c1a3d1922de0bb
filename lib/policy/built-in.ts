import type { Finding } from '@/lib/wire/finding';
import { BUILT_IN_RULES } from './catalogue';
import type { Policy } from './document';
import type { GuardSettings, Reading } from './reading';

export const UNKNOWN_TOOL_RULE = 'tool.unknown';

const STRICT_PROTECTED_PATHS = ['.github/**', 'infra/**', 'migrations/**'];

/** The rules that keep an agent from switching Doorward off. No policy changes them. */
export const isSelfProtection = ({ category }: { category: string }): boolean => category === 'integrity';

export function guardSettingsOf(policy: Policy): GuardSettings {
  const { preset, protected_branches, production_branches, delete_threshold, known_commands } = policy;
  const protected_paths =
    preset === 'strict' ? [...STRICT_PROTECTED_PATHS, ...policy.protected_paths] : policy.protected_paths;
  return {
    preset,
    protected_branches,
    protected_paths,
    production_branches,
    delete_threshold,
    known_commands,
  };
}

export const unknownToolDecision = (policy: Policy) =>
  policy.unknown_tools ?? (policy.preset === 'strict' ? 'HUMAN_APPROVAL' : 'ALLOW');

/** The finding as the policy's `overrides` leave it: changed, as it was, or gone. */
export function overridden(finding: Finding, policy: Policy): Finding[] {
  const written = Object.hasOwn(policy.overrides, finding.rule_id)
    ? policy.overrides[finding.rule_id]
    : undefined;
  if (written === undefined || isSelfProtection(finding))
    return finding.decision === 'ALLOW' ? [] : [finding];
  const { decision = finding.decision, ...times } =
    typeof written === 'string' ? { decision: written } : written;
  return decision === 'off' || decision === 'ALLOW' ? [] : [{ ...finding, ...times, decision }];
}

/** What the built-in rules stop under this policy. */
export function builtInFindings(tool: string, reading: Reading, policy: Policy): Finding[] {
  const findings = [...reading.findings];
  const stopping = new Set(findings.map(({ rule_id }) => rule_id));
  for (const match of reading.matches) {
    // The preset lets it through, but an override may not.
    if (Object.hasOwn(policy.overrides, match.rule_id) && !stopping.has(match.rule_id)) {
      const { category = 'custom', advice } = BUILT_IN_RULES.find(({ id }) => id === match.rule_id) ?? {};
      findings.push({ ...match, category, ...(advice && { advice }), decision: 'ALLOW' });
    }
  }
  const risky = reading.matches.find(({ rule_id }) => rule_id === 'unknown.risky');
  // Too vague to ask a person about, but a reviewer's time is cheap.
  if (risky && policy.reviewer.provider !== 'none' && !Object.hasOwn(policy.overrides, risky.rule_id))
    findings.push({ ...risky, category: 'tools', decision: 'FRONTIER_REVIEW' });
  if (reading.unknown_tool && findings.length === 0) {
    findings.push({
      rule_id: UNKNOWN_TOOL_RULE,
      category: 'tools',
      decision: unknownToolDecision(policy),
      sentence: `Calls ${tool}, a tool that no rule knows.`,
    });
  }
  return findings.flatMap((finding) => overridden(finding, policy));
}
