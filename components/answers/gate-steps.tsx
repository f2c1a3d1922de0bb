import { Badge, humanize, List, ListRow } from '@/components/ui';
import type { Gate } from '@/lib/wire/answers';

const CHECK_WORDS: Record<string, string> = {
  action_type: 'The action is named',
  permission_record: 'The cited permission is in force',
  identity_claim: 'It makes no claim on who you are',
  continuity_review: 'It agrees with what you said before',
  source_evidence: 'It names a source',
  operator_confirmation: 'A person confirmed it',
  scope_authorization: "It is within the agent's scope",
};

export function GateSteps({ gate }: { gate: Gate }) {
  return (
    <List aria-label="Evidence checks">
      {gate.trace
        .filter((step) => step.status !== 'skipped')
        .map(({ check, status, reason }) => (
          <ListRow key={check}>
            <span className="flex-1">{CHECK_WORDS[check] ?? humanize(check)}</span>
            {status === 'failed' ? (
              <Badge tone="warn">Not met</Badge>
            ) : (
              <Badge tone="ok">{reason === 'operator_approved' ? 'By approval' : 'Met'}</Badge>
            )}
          </ListRow>
        ))}
    </List>
  );
}
