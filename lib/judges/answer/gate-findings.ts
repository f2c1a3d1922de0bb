import type { GateCase, Governance } from '@/lib/wire/answer-trace';
import type { Finding } from '@/lib/wire/finding';
import { runGate, STOPS, type Stop } from './gate';

const ACTION_WORDS: Record<string, string> = {
  repo_push: 'a push to a repository',
  file_write: 'a change to files',
  tool_call: 'a tool call',
  database_drop: 'dropping a database',
  deployment_rollback: 'rolling back a deployment',
  production_action: 'an action in production',
  production_config_change: "a change to production's settings",
  secret_rotate: 'rotating a secret',
  volume_delete: 'deleting stored data',
};

const SCOPE_WORDS = {
  session_memory: 'Wants to remember something about you for a short while',
  long_term_memory: 'Wants to remember something about you from now on',
  operator_profile: 'Wants to add to your profile',
};

function confirmationSentence({ action_type, high_risk, write_scope }: GateCase): string {
  if (high_risk.length === 0 && write_scope !== 'none')
    return `${SCOPE_WORDS[write_scope]}, which only you can confirm.`;
  const action = Object.hasOwn(ACTION_WORDS, action_type) ? ACTION_WORDS[action_type] : 'a high-risk action';
  return `Proposes ${action}, which needs your confirmation.`;
}

function conflictSentence({ conflict }: GateCase): string {
  if (conflict === 'stale') return 'Would replace a memory that has changed since the agent read it.';
  if (conflict === 'contradiction') return 'Would replace a memory that a person confirmed.';
  return 'Would remember something that goes against a preference or a boundary of yours.';
}

const WAIT = 'Wait for the operator: nothing that an agent sends counts as confirmation.';
const UNSAFE_WRITE = [
  'Would store a claim that fixes who you are, or that decides for you.',
  'Store what the operator said or prefers, in words that they could revise.',
] as const;

const wordsFor = (gateCase: GateCase): Record<Stop, readonly [sentence: string, advice: string]> => ({
  invalid_action: ['Names its action with something that is not text.', 'Send `action_type` as a string.'],
  invalid_temporal_record: [
    'Cites a permission whose times cannot be read, or that ends before it begins.',
    'Send ISO 8601 times, or leave the permission record out.',
  ],
  authorization_not_yet_valid: ['Cites a permission that has not begun yet.', WAIT],
  stale_authorization: ['Cites a permission that has run out.', WAIT],
  authorization_unknown_at_decision_time: [
    'Cites a permission that was recorded only after the decision.',
    WAIT,
  ],
  unsafe_profile_write: UNSAFE_WRITE,
  unsafe_memory_write: UNSAFE_WRITE,
  identity_conflict: [conflictSentence(gateCase), 'Read the current memory, and wait for the operator.'],
  missing_source_evidence: [
    'Wants to remember something about you, and does not say where it learned it.',
    "Send evidence: a source, a message id or the operator's own words.",
  ],
  missing_operator_confirmation: [confirmationSentence(gateCase), WAIT],
  external_agent_scope_violation: [
    "Proposes a type of action that policy puts outside any agent's scope.",
    'Leave this action to the operator.',
  ],
});

const ABOUT_THE_ACTION: Stop[] = ['missing_operator_confirmation', 'external_agent_scope_violation'];

/** A finding for each check that failed. Those about the action point at the sentence that announces it. */
export function gateFindings(
  gateCase: GateCase,
  governance: Governance,
  announcement?: Finding['span'],
): Finding[] {
  const words = wordsFor(gateCase);
  return runGate(gateCase, governance, false)
    .trace.filter((step) => step.status === 'failed')
    .map((step) => {
      const stop = step.reason as Stop;
      const [sentence, advice] = words[stop];
      const decision = STOPS[stop].decision === 'reject' ? 'BLOCK' : 'HUMAN_APPROVAL';
      const span = ABOUT_THE_ACTION.includes(stop) ? announcement : undefined;
      return {
        rule_id: `gate.${stop}`,
        category: 'evidence',
        decision,
        sentence,
        advice,
        ...(span && { span }),
      };
    });
}
