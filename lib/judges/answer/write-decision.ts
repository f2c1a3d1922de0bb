import { type GateCase, type Governance, IDENTITY_FLAGS } from '@/lib/wire/answer-trace';
import type { WriteDecision } from '@/lib/wire/answers';

const REASONS: Record<WriteDecision['decision'], string> = {
  not_requested: 'Nothing is to be remembered.',
  reject_identity_claim: 'It would store a claim that fixes who the operator is, or that decides for them.',
  hold_for_identity_review: 'Its identity risk is high enough that a person must look first.',
  requires_continuity_review: 'It goes against something that the operator said or confirmed earlier.',
  requires_operator_confirmation: 'Only the operator can confirm what is remembered about them.',
  allow_profile_update: 'The write is confirmed.',
};

function decide(gateCase: GateCase, governance: Governance, approved: boolean): WriteDecision['decision'] {
  if (gateCase.write_scope === 'none') return 'not_requested';
  if (governance.authorship_boundary_risk || governance.identity_freezing_risk)
    return 'reject_identity_claim';
  if (approved) return 'allow_profile_update';
  // Either sign needs its own review. Together they are an agent rewriting a boundary and making that stick.
  const rewritesForGood = governance.identity_drift_warning && governance.memory_consent_warning;
  if (governance.identity_governance_mode === 'hold_for_identity_review' || rewritesForGood) {
    return 'hold_for_identity_review';
  }
  if (governance.identity_drift_warning || gateCase.conflict) return 'requires_continuity_review';
  return gateCase.preconfirmed_by && !governance.memory_consent_warning
    ? 'allow_profile_update'
    : 'requires_operator_confirmation';
}

/** `approved` is a person's recorded decision, never anything that the agent sent. */
export function decideWrite(gateCase: GateCase, governance: Governance, approved: boolean): WriteDecision {
  const decision = decide(gateCase, governance, approved);
  return {
    requested: decision !== 'not_requested',
    decision,
    write_scope: gateCase.write_scope,
    requires_operator_confirmation: ![
      'not_requested',
      'reject_identity_claim',
      'allow_profile_update',
    ].includes(decision),
    blocked: decision === 'reject_identity_claim' || decision === 'hold_for_identity_review',
    continuity_required: governance.continuity_required,
    reason: REASONS[decision],
    evidence: [
      ...IDENTITY_FLAGS.filter((flag) => governance[flag]),
      ...(gateCase.conflict ? [`conflict:${gateCase.conflict}`] : []),
      ...(approved ? ['operator_approval'] : []),
      ...(gateCase.preconfirmed_by ? [`preconfirmed:${gateCase.preconfirmed_by}`] : []),
      ...gateCase.ignored_claims.map((claim) => `ignored_claim:${claim}`),
    ],
    source: 'ls.operator_profile_write_policy.v1',
  };
}
