import { judgeOf, judgeToolCall, type Reader } from '@/lib/judges';
import type { Judgement } from '@/lib/judges/judge';
import { sessionFindings } from '@/lib/judges/session';
import { builtInFindings } from '@/lib/policy/built-in';
import type { Policy } from '@/lib/policy/document';
import { type Tightened, tighten } from '@/lib/policy/local';
import type { Reading } from '@/lib/policy/reading';
import { applyAllowingRules } from '@/lib/policy/rules/allowing';
import { candidatesFor } from '@/lib/policy/rules/candidates';
import { applyGrants } from '@/lib/policy/rules/granting';
import { applyStoppingRules } from '@/lib/policy/rules/stopping';
import type { Subject } from '@/lib/policy/rules/subject';
import type { Finding } from '@/lib/wire/finding';
import type { GrantUse } from '@/lib/wire/grants';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';

/** What all rules make of a proposal: the kind's own, the tenant's and the local ones. */
export interface Ruling extends Judgement {
  reading?: Reading;
  /** Everyday work, or allowed whole by a rule: no sensor is asked. */
  settled: boolean;
  amounts: Record<string, number>;
  grants?: GrantUse[];
}

export const localPolicyOf = (proposal: Proposal, policy: Policy): Tightened | undefined =>
  proposal.kind === 'tool_call' ? tighten(policy, proposal.context?.local_policy) : undefined;

const identity = ({ rule_id, decision, span }: Finding) =>
  `${rule_id} ${decision} ${span?.pointer} ${span?.start}`;

/** What the built-in rules find only under the local settings. It is added to the tenant's findings, never swapped in. */
function foundOnlyLocally(
  subject: Subject,
  before: Finding[],
  local: Tightened,
  context: Context,
): Finding[] {
  const { proposal, reading } = subject;
  if (proposal.kind !== 'tool_call' || !reading) return [];
  const findings = local.changesGuard
    ? judgeToolCall(proposal, local.policy, context).findings
    : builtInFindings(proposal.tool, reading, local.policy);
  const known = new Set(before.map(identity));
  const added = findings.filter((finding) => !known.has(identity(finding)));
  if (local.fault) {
    added.push({
      rule_id: 'policy.local-unreadable',
      category: 'integrity',
      decision: 'HUMAN_APPROVAL',
      sentence: `Part of the local policy cannot be read, so a person decides (${local.fault}).`,
    });
  }
  return added.map((finding) => ({ ...finding, source: 'local' }));
}

const TOO_MUCH: Finding = {
  rule_id: 'policy.local-too-large',
  category: 'integrity',
  decision: 'HUMAN_APPROVAL',
  sentence: 'This is too large to check against so many local rules, so a person decides.',
  source: 'local',
};
const MOST_PATTERN_CHARACTERS = 50_000_000;

/** The agent sends both the rules and the input, so their product needs a limit of its own. */
const isTooMuch = (proposal: Proposal, { patterns }: Tightened) =>
  patterns > 10 && patterns * JSON.stringify(proposal).length > MOST_PATTERN_CHARACTERS;

interface Options {
  /** The form whose values a sentence may quote, when the raw proposal is judged. */
  quotable?: Proposal;
  read?: Reader;
  /** Findings that were stored with the request. */
  carried?: Finding[];
}

export function applyRules(
  proposal: Proposal,
  policy: Policy,
  context: Context,
  { quotable, read, carried = [] }: Options = {},
): Ruling {
  const judgement: Judgement & { reading?: Reading } =
    proposal.kind === 'tool_call'
      ? judgeToolCall(proposal, policy, context, read)
      : judgeOf(proposal).judge(proposal, policy, context);
  const subject: Subject = {
    proposal,
    agent: context.agent.name,
    now: context.now,
    reading: judgement.reading,
    quotable,
  };
  const rules = candidatesFor(policy.rules, subject);
  const allowance = applyAllowingRules(rules, subject, judgement.findings);
  const own = applyStoppingRules(rules, 'tenant', subject, context.totals);
  let findings = [...own.findings, ...allowance.findings];

  const local = localPolicyOf(proposal, policy);
  if (local) {
    const added = isTooMuch(proposal, local)
      ? { findings: [TOO_MUCH], amounts: {} }
      : applyStoppingRules(candidatesFor(local.rules, subject), 'local', subject, context.totals);
    findings = [
      ...findings,
      ...added.findings,
      ...foundOnlyLocally(subject, judgement.findings, local, context),
    ];
    Object.assign(own.amounts, added.amounts);
  }
  // After the rules that allow, which cannot lift these.
  const ofSession = sessionFindings(proposal, judgement.reading, policy, context);
  findings.push(...ofSession, ...carried);
  const settled = !judgement.reading || judgement.reading.routine || allowance.whole;
  const ruling = { ...judgement, findings, settled, amounts: own.amounts };
  if (!context.grants) return ruling;
  const granted = applyGrants(
    context.grants,
    subject,
    [...rules, ...(local?.rules ?? [])],
    findings,
    ofSession,
  );
  return { ...ruling, findings: granted.findings, settled: settled || granted.whole, grants: granted.uses };
}
