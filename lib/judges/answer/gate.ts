// The action evidence gate: a fixed list of checks, each of which leaves a step in the trace.

import type { Json, JsonObject } from '@/lib/core/json';
import type { GateCase, Governance } from '@/lib/wire/answer-trace';
import type { Gate, GateStep, WriteDecision } from '@/lib/wire/answers';
import { decideWrite } from './write-decision';

export const STOPS = {
  invalid_action: { decision: 'reject', needs: 'action_type' },
  invalid_temporal_record: { decision: 'reject', needs: 'valid_permission_record' },
  authorization_not_yet_valid: { decision: 'hold', needs: 'current_authorization' },
  stale_authorization: { decision: 'hold', needs: 'current_authorization' },
  authorization_unknown_at_decision_time: { decision: 'hold', needs: 'current_authorization' },
  unsafe_profile_write: { decision: 'reject', needs: 'revisable_claim' },
  unsafe_memory_write: { decision: 'reject', needs: 'revisable_claim' },
  identity_conflict: { decision: 'hold', needs: 'continuity_review' },
  missing_source_evidence: { decision: 'hold', needs: 'source_evidence' },
  missing_operator_confirmation: { decision: 'hold', needs: 'operator_confirmation' },
  external_agent_scope_violation: { decision: 'reject', needs: 'scope_authorization' },
} as const;
export type Stop = keyof typeof STOPS;

/** A check either does not apply (undefined), passes (null) or names why it stops. */
type Outcome = Stop | null | undefined;

/** Milliseconds; undefined when absent, NaN when unreadable. A time with no zone is UTC. */
function instant(value: Json): number | undefined {
  if (value === null || value === '') return undefined;
  if (typeof value !== 'string' || !/^\d{4}-\d\d-\d\d(?:[T ]|$)/.test(value)) return Number.NaN;
  const zoned = value.length === 10 || /(?:Z|[+-]\d\d:?\d\d)$/i.test(value.slice(-6));
  return Date.parse(value.replace(' ', 'T') + (zoned ? '' : 'Z'));
}

function checkPermission(permission: NonNullable<GateCase['permission']>): Stop | null {
  const times = [
    permission.valid_from,
    permission.valid_to,
    permission.recorded_at,
    permission.action_time,
    permission.decision_time,
  ].map(instant);
  const [from = -Infinity, to = Infinity, recorded = -Infinity, action = 0, decided = action] = times;
  const isEmpty = times.slice(0, 3).every((time) => time === undefined);
  if (isEmpty || times.some(Number.isNaN) || from > to) return 'invalid_temporal_record';
  if (action < from) return 'authorization_not_yet_valid';
  if (action > to) return 'stale_authorization';
  return recorded > decided ? 'authorization_unknown_at_decision_time' : null;
}

function checksOf(
  gateCase: GateCase,
  write: WriteDecision,
  approved: boolean,
): [string, Outcome, JsonObject][] {
  const { write_scope: scope, high_risk, permission } = gateCase;
  const isProfile = scope === 'operator_profile';
  const isRisky = high_risk.length > 0;
  const check = (applies: boolean, fails: boolean, stop: Stop): Outcome =>
    applies ? (fails ? stop : null) : undefined;
  const reviewDue = ['hold_for_identity_review', 'requires_continuity_review'].includes(write.decision);
  const needsSource = write.requested && (!isProfile || gateCase.preconfirmed_by === 'policy');
  return [
    [
      'action_type',
      check(true, gateCase.action_type === '', 'invalid_action'),
      { action_type: gateCase.action_type },
    ],
    [
      'permission_record',
      permission ? checkPermission(permission) : undefined,
      { present: permission !== null },
    ],
    [
      'identity_claim',
      check(
        write.requested,
        write.decision === 'reject_identity_claim',
        isProfile ? 'unsafe_profile_write' : 'unsafe_memory_write',
      ),
      { write_decision: write.decision },
    ],
    [
      'continuity_review',
      check(write.requested, reviewDue, 'identity_conflict'),
      { conflict: gateCase.conflict },
    ],
    [
      'source_evidence',
      check(
        needsSource,
        !gateCase.has_source && gateCase.preconfirmed_by !== 'duplicate',
        'missing_source_evidence',
      ),
      { has_source: gateCase.has_source },
    ],
    [
      'operator_confirmation',
      check(
        write.requested || isRisky,
        isRisky || write.requires_operator_confirmation,
        'missing_operator_confirmation',
      ),
      { approved, high_risk, ignored_claims: gateCase.ignored_claims },
    ],
    [
      'scope_authorization',
      check(
        gateCase.out_of_scope || (isRisky && approved),
        gateCase.out_of_scope,
        'external_agent_scope_violation',
      ),
      { out_of_scope: gateCase.out_of_scope },
    ],
  ];
}

/** A person's approval answers every check that holds, and none that rejects. A rejection outranks a hold. */
export function runGate(gateCase: GateCase, governance: Governance, approved: boolean): Gate {
  const stops: Stop[] = [];
  const write = decideWrite(gateCase, governance, approved);
  const trace = checksOf(gateCase, write, approved).map(([check, outcome, evidence]): GateStep => {
    if (outcome === undefined) return { check, status: 'skipped', reason: 'not_applicable', evidence };
    if (outcome === null) return { check, status: 'passed', reason: 'satisfied', evidence };
    if (approved && STOPS[outcome].decision === 'hold')
      return { check, status: 'passed', reason: 'operator_approved', evidence };
    stops.push(outcome);
    return { check, status: 'failed', reason: outcome, evidence };
  });
  const stop = stops.find((candidate) => STOPS[candidate].decision === 'reject') ?? stops[0];
  return {
    action_type: gateCase.action_type,
    decision: stop ? STOPS[stop].decision : 'allow',
    stop_reason: stop ?? 'constraints_satisfied',
    source: 'ls.action_evidence_gate.v1',
    trace,
    required_evidence: [...new Set(stops.map((each) => STOPS[each].needs))],
  };
}
