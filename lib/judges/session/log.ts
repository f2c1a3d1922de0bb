import { redact } from '@/lib/masking/redact/apply';
import type { Policy } from '@/lib/policy/document';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import type { DetectedClass } from '@/lib/wire/redaction';
import type { SessionFacts } from '@/lib/wire/session';
import type { Context } from '@/lib/wire/verdict';
import { CLASS_WORDS, type Governance, rulesAt } from '../run/handling';

const ruleId = (dataClass: DetectedClass) => `run.log_masks_${dataClass}`;

/** Says which classes a `before_log` policy keeps out of a tool call's record. Secrets never get there. */
export const logFindings = ({ sensitive }: SessionFacts, governance: Governance): Finding[] =>
  [...new Set(sensitive && [...sensitive.passed, ...sensitive.aside])].flatMap((dataClass) => {
    const [rule] = dataClass === 'secrets' ? [] : rulesAt('before_log', [dataClass], governance);
    if (!rule || rule.handling === 'allow') return [];
    return {
      rule_id: ruleId(dataClass),
      category: 'runtime',
      decision: 'ALLOW' as const,
      sentence: `The redaction policy ${rule.policy.id} masks ${CLASS_WORDS[dataClass]} in the record of this call.`,
    };
  });

/** The form of a tool call that is kept, by those findings. A person who decides it still sees the values. */
export function maskedForLog(proposal: Proposal, policy: Policy, { session }: Context): Proposal {
  if (proposal.kind !== 'tool_call' || !session) return proposal;
  const findings = logFindings(session, { ...session, settings: policy.runs });
  const how = (dataClass: DetectedClass) =>
    findings.some(({ rule_id }) => rule_id === ruleId(dataClass)) ? 'mask' : 'allow';
  const replacements = { secrets: 'mask', pii: how('pii'), financial: how('financial') } as const;
  if (replacements.pii === 'allow' && replacements.financial === 'allow') return proposal;
  return redact(proposal, replacements).value;
}
