import type { RuleView } from '@/lib/wire/policy';
import { isSelfProtection, overridden, UNKNOWN_TOOL_RULE, unknownToolDecision } from './built-in';
import { BUILT_IN_RULES, type BuiltInRule } from './catalogue';
import type { Policy } from './document';
import { describeRule } from './rules/sentence';

/** The catalogue, and the rule that stands for the policy's `unknown_tools`. */
export function builtInRules(policy: Policy): BuiltInRule[] {
  const decision = unknownToolDecision(policy);
  const unknownTool = {
    id: UNKNOWN_TOOL_RULE,
    category: 'tools',
    balanced: decision,
    strict: decision,
    sentence: 'Calls a tool that no other rule knows',
    advice: '',
    match: [{ tool: 'frobnicate', input: {} }],
    no_match: [],
  };
  return [...BUILT_IN_RULES, unknownTool];
}

/** Every rule as a person reads it: the tenant's own, then the built-in ones with the decision that they have here. */
export function rulesInForce(policy: Policy): Omit<RuleView, 'hits'>[] {
  const own = policy.rules.map((rule) => ({
    id: rule.id,
    source: 'tenant' as const,
    category: rule.category ?? 'custom',
    sentence: describeRule(rule),
    advice: rule.advice,
    decision: rule.decision,
    overridden: false,
    locked: false,
    examples: { match: rule.examples?.match ?? [], no_match: rule.examples?.no_match ?? [] },
  }));
  const builtIn = builtInRules(policy).map((rule) => {
    const { id, category, sentence, match, no_match } = rule;
    const [finding] = overridden({ rule_id: id, category, sentence, decision: rule[policy.preset] }, policy);
    return {
      id,
      source: 'builtin' as const,
      category,
      sentence,
      advice: rule.advice || undefined,
      decision: finding?.decision ?? 'ALLOW',
      overridden: Object.hasOwn(policy.overrides, id),
      locked: isSelfProtection(rule),
      examples: { match, no_match },
    };
  });
  return [...own, ...builtIn];
}
