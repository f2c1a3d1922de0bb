import type { JsonObject } from '@/lib/core/json';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { builtInFindings, guardSettingsOf } from '@/lib/policy/built-in';
import type { Policy } from '@/lib/policy/document';
import { check, describeIssue, type PolicyIssue } from '@/lib/policy/issues';
import { applyAllowingRules } from '@/lib/policy/rules/allowing';
import { type Example, listOf, type Rule } from '@/lib/policy/rules/schema';
import { hitOf } from '@/lib/policy/rules/stopping';
import type { Subject } from '@/lib/policy/rules/subject';
import { type Proposal, proposalSchema } from '@/lib/wire/proposal';

export const EXAMPLE_HOME = '/home/dev';
export const EXAMPLE_WORKSPACE = '/home/dev/project';
/** A Wednesday, for an example with no `now`: a policy must not pass or fail by the hour at which it is published. */
const EXAMPLE_TIME = '2025-01-15T12:00:00Z';

/** A name that a pattern fits, for an example that leaves the tool or the agent out. */
const instanceOf = (patterns: string | string[] | undefined) => listOf(patterns)[0]?.replaceAll('*', 'x');

/** A command, or the fields of a proposal, as a whole proposal. What is left out comes from the rule. */
function proposalOfExample(example: Example, rule?: Rule): Proposal | PolicyIssue[] {
  const fields: JsonObject =
    typeof example === 'string' ? { tool: 'Bash', input: { command: example } } : example;
  const kind = fields.tool === undefined ? (listOf(rule?.kind)[0] ?? 'tool_call') : 'tool_call';
  const tool = instanceOf(rule?.tool);
  const defaults = {
    kind,
    tool,
    action_id: tool,
    input: {},
    cwd: EXAMPLE_WORKSPACE,
    context: { home: EXAMPLE_HOME },
  };
  const isToolCall = (fields.kind ?? kind) === 'tool_call';
  const { value, issues } = check(proposalSchema, {
    ...(isToolCall ? defaults : { kind, action_id: tool }),
    ...fields,
  });
  return value ?? issues;
}

export function matchesRule(
  rule: Rule,
  proposal: Proposal,
  agent: string,
  now: string,
  policy: Policy,
): boolean {
  const subject: Subject = { proposal, agent, now };
  if (proposal.kind === 'tool_call') subject.reading = readToolCall(proposal, guardSettingsOf(policy));
  if (rule.decision !== 'ALLOW') return hitOf(rule, subject) !== undefined;
  if (proposal.kind !== 'tool_call' || !subject.reading) return false;
  const { findings } = applyAllowingRules(
    [rule],
    subject,
    builtInFindings(proposal.tool, subject.reading, policy),
  );
  return findings.length > 0 && findings.every(({ decision }) => decision === 'ALLOW');
}

/** Runs a rule's examples. An ALLOW rule matches an example when it lets the whole of it through. */
export function failingExamples(rule: Rule, policy: Policy): PolicyIssue[] {
  return (['match', 'no_match'] as const).flatMap((list) =>
    (rule.examples?.[list] ?? []).flatMap((example, index): PolicyIssue[] => {
      const path = ['examples', list, index];
      const proposal = proposalOfExample(example, rule);
      if (Array.isArray(proposal)) {
        return [
          {
            path,
            message: `The example is not a command or a proposal (${proposal.map(describeIssue).join('; ')})`,
          },
        ];
      }
      const named = typeof example === 'string' ? undefined : example.agent;
      const agent = typeof named === 'string' ? named : (instanceOf(rule.agent) ?? 'agent');
      const now = typeof example !== 'string' && typeof example.now === 'string' ? example.now : EXAMPLE_TIME;
      if (Number.isNaN(Date.parse(now)))
        return [{ path, message: `Expected \`now\` to be a time such as ${EXAMPLE_TIME}` }];
      if (matchesRule(rule, proposal, agent, now, policy) === (list === 'match')) return [];
      const verb = list === 'match' ? 'does not match' : 'must not match, but matches,';
      return [
        { path, message: `Rule ${rule.id} ${verb} its example ${JSON.stringify(example).slice(0, 200)}` },
      ];
    }),
  );
}
