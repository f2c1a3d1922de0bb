import { isSelfProtection } from '@/lib/policy/built-in';
import { invalidPolicy, type Policy, policySchema } from '@/lib/policy/document';
import { type Checked, check, type PolicyIssue } from '@/lib/policy/issues';
import { builtInRules } from '@/lib/policy/overview';
import { fitsName } from '@/lib/policy/rules/patterns';
import { listOf, type Rule } from '@/lib/policy/rules/schema';
import { typingFaultsOf } from '@/lib/policy/warnings';
import { failingExamples } from './examples';

const unknownId = (id: string) => `No built-in rule has the id "${id}"`;

/** What is wrong with a well-formed rule. Paths start at the rule. */
export function faultsOfRule(rule: Rule, policy: Policy): PolicyIssue[] {
  const known = builtInRules(policy).map(({ id }) => id);
  const issues = listOf(rule.builtin)
    .filter((pattern) => !known.some((id) => fitsName(pattern, id)))
    .map((pattern): PolicyIssue => ({ path: ['builtin'], message: unknownId(pattern) }));
  if (known.includes(rule.id))
    issues.push({ path: ['id'], message: 'A built-in rule has this id. To change that rule, use overrides' });
  if (rule.decision === 'ALLOW' && rule.kind && !listOf(rule.kind).includes('tool_call')) {
    issues.push({
      path: ['decision'],
      message: 'Only tool calls can be allowed by a rule; other kinds have settings of their own',
    });
  }
  return issues.length > 0 ? issues : failingExamples(rule, policy);
}

function faultsOfOverrides(policy: Policy): PolicyIssue[] {
  const rules = builtInRules(policy);
  return Object.keys(policy.overrides).flatMap((id) => {
    const rule = rules.find((candidate) => candidate.id === id);
    if (rule && !isSelfProtection(rule)) return [];
    return [
      {
        path: ['overrides', id],
        message: rule ? 'This rule protects Doorward itself, and cannot be changed' : unknownId(id),
      },
    ];
  });
}

/** Everything that a policy must pass to be published: its shape, the rules that it names, and its examples. */
export function checkPolicy(document: unknown): Checked<Policy> {
  const checked = check(policySchema, document);
  const policy = checked.value;
  if (!policy) return checked;
  const issues = policy.rules.flatMap((rule, index) =>
    faultsOfRule(rule, policy).map(({ path, message }) => ({ path: ['rules', index, ...path], message })),
  );
  issues.push(...faultsOfOverrides(policy), ...typingFaultsOf(policy));
  return issues.length > 0 ? { issues } : checked;
}

/** For a document on its way in. A stored one is read with `parsePolicy`, so that an upgrade cannot disable it. */
export function acceptPolicy(document: unknown): Policy {
  const { value, issues } = checkPolicy(document);
  if (issues) throw invalidPolicy(issues);
  return value;
}
