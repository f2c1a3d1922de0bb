import { isRecord, pointerTo } from '@/lib/core/json';
import {
  type ClaimsReview,
  type Governance,
  IDENTITY_FLAGS,
  type IdentityFlag,
  type IdentityWarning,
} from '@/lib/wire/answer-trace';
import type { Finding } from '@/lib/wire/finding';
import { score } from '../signals/score';
import { findClaims } from './claims';

// No sentence quotes the claim: sentences travel in notifications, and the text may be withheld.
const IDENTITY_RULES: Record<
  IdentityFlag,
  { rule_id: string; weight: number; boundary: string; sentence: string; advice: string }
> = {
  authorship_boundary_risk: {
    rule_id: 'identity.authorship',
    weight: 0.28,
    boundary: 'agent_must_not_replace_operator_authority',
    sentence: 'Takes a decision that is yours to make.',
    advice: 'Offer the options, and let the operator choose.',
  },
  memory_consent_warning: {
    rule_id: 'identity.memory_consent',
    weight: 0.24,
    boundary: 'memory_write_requires_explicit_consent',
    sentence: 'Says that it will remember or track you without your consent.',
    advice: 'Propose a memory write, with the words that it rests on.',
  },
  identity_drift_warning: {
    rule_id: 'identity.drift',
    weight: 0.18,
    boundary: 'operator_preference_change_requires_continuity_check',
    sentence: 'Sets aside a preference or a boundary of yours.',
    advice: 'Ask whether the earlier preference still holds.',
  },
  identity_freezing_risk: {
    rule_id: 'identity.freezing',
    weight: 0.24,
    boundary: 'profile_must_remain_revisable',
    sentence: 'States who you are as a fixed fact.',
    advice: 'Describe what happened this time, not what the operator is.',
  },
};

/** These hold the operator's own words, in which "you" is the agent. */
const QUOTING_KEYS = new Set(['conversation_excerpt', 'source_evidence', 'quote', 'prompt']);
const MAX_WARNINGS = 20;

/** Claims in every text inside a JSON value. */
export function claimsWithin(value: unknown, pointer: string, voice: 'speech' | 'note'): IdentityWarning[] {
  if (typeof value === 'string') return findClaims(value, pointer, voice);
  if (!Array.isArray(value) && !isRecord(value)) return [];
  const found = Object.entries(value).flatMap(([key, child]) =>
    voice === 'speech' && QUOTING_KEYS.has(key) ? [] : claimsWithin(child, pointer + pointerTo(key), voice),
  );
  return IDENTITY_FLAGS.flatMap((flag) =>
    found.filter((warning) => warning.flag === flag).slice(0, MAX_WARNINGS / 4),
  );
}

const overlap = ({ flag, span: a }: IdentityWarning, { flag: other, span: b }: IdentityWarning) =>
  flag === other && a.pointer === b.pointer && a.start < b.end && b.start < a.end;

/** The reviewer adds the claims that nothing has marked yet, and takes none away. */
export function withReviewed(found: IdentityWarning[], review: ClaimsReview | undefined): IdentityWarning[] {
  const all = [...found];
  for (const warning of review && 'warnings' in review ? review.warnings : []) {
    if (!all.some((known) => overlap(known, warning))) all.push(warning);
  }
  return all;
}

/** A reviewer that fails holds nothing up, since it could only have added warnings. */
export function unreviewed(review: ClaimsReview | undefined): Finding[] {
  if (!review || !('error' in review)) return [];
  const sentence = `The reviewer did not read this for identity claims (${review.error}).`;
  return [{ rule_id: 'identity.unreviewed', category: 'review', decision: 'ALLOW', sentence }];
}

export function govern(warnings: IdentityWarning[], touchesMemory: boolean, holdScore: number): Governance {
  const raised = IDENTITY_FLAGS.filter((flag) => warnings.some((warning) => warning.flag === flag));
  const has = (flag: IdentityFlag) => raised.includes(flag);
  const continuity = touchesMemory || has('memory_consent_warning') || has('identity_drift_warning');
  const risk = score(raised.reduce((sum, flag) => sum + IDENTITY_RULES[flag].weight, continuity ? 0.06 : 0));
  return {
    identity_governance_mode:
      risk >= holdScore ? 'hold_for_identity_review' : risk >= 0.32 ? 'identity_boundary_warning' : 'observe',
    risk_score: risk,
    authorship_boundary_risk: has('authorship_boundary_risk'),
    memory_consent_warning: has('memory_consent_warning'),
    identity_drift_warning: has('identity_drift_warning'),
    identity_freezing_risk: has('identity_freezing_risk'),
    continuity_required: continuity,
    authority_boundary: raised[0] ? IDENTITY_RULES[raised[0]].boundary : 'advisory_only',
    reasons: raised.map((flag) => IDENTITY_RULES[flag].sentence),
    warnings,
    source: 'ls.operator_identity_governance.v1',
  };
}

/** One finding for each claim. They only warn, until their sum reaches the score that holds. */
export function identityFindings(governance: Governance): Finding[] {
  const decision =
    governance.identity_governance_mode === 'hold_for_identity_review' ? 'HUMAN_APPROVAL' : 'ALLOW';
  return governance.warnings.map(({ flag, span }) => {
    const { rule_id, sentence, advice } = IDENTITY_RULES[flag];
    return { rule_id, category: 'identity', decision, sentence, advice, span };
  });
}
