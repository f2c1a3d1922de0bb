import { redact } from '@/lib/masking/redact/apply';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import type { DetectedClass } from '@/lib/wire/redaction';
import type { Context } from '@/lib/wire/verdict';
import { CLASS_WORDS, type Governance, rulesAt } from '../run/handling';

const ruleId = (dataClass: DetectedClass) => `run.log_masks_${dataClass}`;

/** Says which classes a `before_log` policy keeps out of a tool call's record. Secrets never get there. */
export const logFindings = (classes: DetectedClass[], governance: Governance): Finding[] =>
  classes.flatMap((dataClass) => {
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
export function maskedForLog(proposal: Proposal, { added_findings }: Context): Proposal {
  if (proposal.kind !== 'tool_call' || !added_findings) return proposal;
  const how = (dataClass: DetectedClass) =>
    added_findings.some(({ rule_id }) => rule_id === ruleId(dataClass)) ? 'mask' : 'allow';
  const replacements = { secrets: 'mask', pii: how('pii'), financial: how('financial') } as const;
  if (replacements.pii === 'allow' && replacements.financial === 'allow') return proposal;
  return redact(proposal, replacements).value;
}
