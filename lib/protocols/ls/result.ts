// LS's result, as a view of a stored request.

import { notFound, Problem } from '@/lib/core/errors';
import type { Signer } from '@/lib/gateway/answers/signer';
import { runGate } from '@/lib/judges/answer/gate';
import { decideWrite } from '@/lib/judges/answer/write-decision';
import {
  excerptOf,
  finalOutputOf,
  isChanged,
  isReleased,
  modeOf,
  utteranceOf,
} from '@/lib/wire/answer-delivery';
import { type AnswerTrace, type GatewayMode, type Signals, traceOf } from '@/lib/wire/answer-trace';
import {
  ARTIFACTS,
  type ChatResult,
  type Gate,
  type GatewayMetrics,
  type PersonalGateway,
} from '@/lib/wire/answers';
import type { Utterance } from '@/lib/wire/kinds/answer';
import type { GateRequest } from '@/lib/wire/request';
import { sealEvidence } from './evidence';

export interface Cycle {
  request: GateRequest;
  utterance: Utterance;
  trace: AnswerTrace;
  signals: Signals;
}

export function cycleOf(request: GateRequest): Cycle {
  if (request.erased) throw new Problem(410, 'erased', 'The content of this request was erased.');
  const utterance = utteranceOf(request.proposal);
  if (!utterance) throw notFound('answer');
  const trace = traceOf(request);
  if (trace?.signals) return { request, utterance, trace, signals: trace.signals };
  throw new Problem(
    503,
    'judge_failed',
    `The answer could not be judged, and is ${request.status}: ${request.url}`,
    {
      request_id: request.id,
    },
  );
}

/** What stopped a request, where that was none of the gate's own checks. */
function outsideStop(
  { status, findings }: GateRequest,
  gate: Gate,
): Pick<Gate, 'decision' | 'stop_reason'> | undefined {
  if (isReleased(status) || gate.decision === 'reject') return undefined;
  if (status === 'denied') return { decision: 'reject', stop_reason: 'operator_denied' };
  if (status === 'blocked' || status === 'returned')
    return { decision: 'reject', stop_reason: 'stopped_by_policy' };
  // A tense scene holds the wording, and says nothing against the action.
  const stop = findings.find(({ decision, category }) => decision !== 'ALLOW' && category !== 'relational');
  if (gate.decision === 'hold' || !stop) return undefined;
  return {
    decision: 'hold',
    stop_reason: stop.category === 'identity' ? 'identity_conflict' : 'held_by_policy',
  };
}

export function gateOf({ request, trace }: Cycle): Gate {
  const gate = runGate(trace.gate_case, trace.governance, request.status === 'approved');
  const stop = outsideStop(request, gate);
  if (!stop) return gate;
  const step = {
    check: 'request_status',
    status: 'failed',
    reason: stop.stop_reason,
    evidence: { status: request.status },
  } as const;
  return { ...gate, ...stop, trace: [...gate.trace, step] };
}

function reasonOf({ request, trace }: Cycle): string {
  if (request.status === 'approved')
    return request.edited ? 'A person edited this answer and released it.' : 'A person released this answer.';
  return excerptOf(request.status === 'allowed' ? trace.gateway_reason : request.reason, 140);
}

const LABELS: Record<GatewayMode, PersonalGateway['transformation_label']> = {
  pass_through: 'none',
  shape_response: 'tonal_wrap',
  repair_before_send: 'repair_wrap',
  hold_or_escalate: 'hold_notice',
};

function postureOf(mode: GatewayMode, signals: Signals): PersonalGateway['quality_posture'] {
  if (mode === 'hold_or_escalate') return 'escalate';
  if (mode === 'repair_before_send') return 'repair';
  if (mode === 'shape_response') return 'fragile';
  return signals.coordination.result.label === 'insufficient_context' ? 'insufficient_context' : 'aligned';
}

const rawOutputOf = ({ request, utterance }: Cycle) =>
  (utteranceOf(request.original_proposal) ?? utterance).raw_output;

export function personalGatewayOf(cycle: Cycle): PersonalGateway {
  const { request, signals } = cycle;
  const mode = modeOf(request);
  const { center, interval, resolution_direction } = signals.harmonic.result;
  return {
    gateway_mode: mode,
    gateway_reason: reasonOf(cycle),
    transformation_label: LABELS[mode],
    quality_posture: postureOf(mode, signals),
    delivered_output_changed: isChanged(request),
    shaping_applied: mode === 'shape_response' || mode === 'repair_before_send',
    repair_required: mode === 'repair_before_send',
    escalation_required: mode === 'hold_or_escalate',
    hold_required: mode === 'hold_or_escalate',
    coordination_advisory_label: signals.coordination.result.label,
    harmonic_center: center,
    harmonic_interval_label: interval,
    resolution_direction,
    raw_output_excerpt: excerptOf(rawOutputOf(cycle)),
    delivered_output_excerpt: excerptOf(finalOutputOf(request) ?? ''),
  };
}

export function chatResultOf(request: GateRequest, metrics: GatewayMetrics, signer: Signer): ChatResult {
  const cycle = cycleOf(request);
  const { utterance, trace } = cycle;
  const personal = personalGatewayOf(cycle);
  const gate = gateOf(cycle);
  const { actor, target, requested_change } = trace.gate_case;
  const artifact = sealEvidence(
    { ...gate, request: { actor, target, requested_change }, request_id: request.id },
    signer,
  );
  const agent = {
    agent_id: request.proposal?.agent_id ?? request.agent.name,
    agent_type: utterance.agent_type ?? 'external',
  };
  const address = (name: string) => new URL(`/v1/chat/${request.id}/artifacts/${name}`, request.url).href;
  return {
    cycle_id: request.id,
    request_id: request.id,
    status: request.status,
    edited: request.edited,
    url: request.url,
    ...agent,
    prompt: utterance.prompt,
    raw_agent_output: rawOutputOf(cycle),
    final_output: finalOutputOf(request) ?? '',
    gateway_mode: personal.gateway_mode,
    gateway_reason: personal.gateway_reason,
    changed: personal.delivered_output_changed,
    gateway_delivered_output_changed: personal.delivered_output_changed,
    artifacts: Object.fromEntries(ARTIFACTS.map((name) => [name, address(name)])) as ChatResult['artifacts'],
    external_agent_gateway: {
      entrypoint: 'external_agent_gateway_v1',
      ...agent,
      interaction_scope: utterance.interaction_scope ?? 'human-agent',
      orientation: utterance.orientation ?? 'web-agent-gateway',
      metadata: utterance.metadata ?? {},
      participants_count: utterance.participants?.length ?? 0,
    },
    personal_agent_gateway: personal,
    personal_agent_gateway_metrics: metrics,
    operator_identity_governance: trace.governance,
    operator_profile_write_decision: decideWrite(
      trace.gate_case,
      trace.governance,
      request.status === 'approved',
    ),
    action_evidence_gate: { ...gate, evidence_digest: artifact.evidence_digest, evidence_artifact: artifact },
    signals: cycle.signals,
    findings: request.findings,
    draft: utterance.draft ?? null,
    receipt: request.receipt,
  };
}
