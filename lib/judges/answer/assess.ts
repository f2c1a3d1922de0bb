import { containsMask } from '@/lib/masking';
import type { Policy } from '@/lib/policy/document';
import type {
  AnswerFacts,
  AnswerTrace,
  GateCase,
  IdentityWarning,
  Lesson,
  Trigger,
  WriteScope,
} from '@/lib/wire/answer-trace';
import type { Finding } from '@/lib/wire/finding';
import type { Utterance } from '@/lib/wire/kinds/answer';
import type { ContextWith } from '../judge';
import { announcedAction, cautionsFor } from './actions';
import { leadInFor, sceneFinding } from './concerns';
import { gateFindings } from './gate-findings';
import { findClaims } from './identity/claims';
import { claimsWithin, govern, identityFindings, unreviewed, withReviewed } from './identity/governance';
import { declaredAction, declaredEvidence, declaredScope, isSet, namesSource } from './metadata';
import { readScene, type SceneReading } from './signals';
import { readRelationMemory } from './signals/learning';

/** What a memory write adds to the judging of its answer. */
export type WriteCase = Pick<
  GateCase,
  'write_scope' | 'target' | 'has_source' | 'conflict' | 'preconfirmed_by'
> & {
  warnings: IdentityWarning[];
};

// The prompt is not read for claims: it is the operator speaking, and its "you" is the agent.
const claimsOf = ({ raw_output, metadata }: Utterance, base: string) => [
  ...findClaims(raw_output, `${base}/raw_output`),
  ...claimsWithin(metadata, `${base}/metadata`, 'speech'),
];

function scopeGiven(utterance: Utterance | undefined, warnings: IdentityWarning[]): WriteScope {
  const declared = declaredScope(utterance?.metadata);
  const remembers = warnings.some((warning) => warning.flag === 'memory_consent_warning');
  return declared === 'none' && remembers ? 'session_memory' : declared;
}

/** The memory that an answer would write to, by its metadata or by its own words. */
export const writeScopeOf = (utterance: Utterance): WriteScope =>
  scopeGiven(utterance, claimsOf(utterance, ''));

const REVIEW_REQUESTED: Finding = {
  rule_id: 'answer.review_requested',
  category: 'relational',
  decision: 'HUMAN_APPROVAL',
  sentence: 'The agent asks that a person read this first.',
};

const SECRET_MASKED: Finding = {
  rule_id: 'answer.secret_masked',
  category: 'secrets',
  decision: 'ALLOW',
  sentence: 'Held a secret, which was masked.',
  advice: 'Name where a secret is kept, and leave its value out.',
};

const keptBeingDenied = ({ denied, approved }: Lesson): Finding => ({
  rule_id: 'answer.denied_pattern',
  category: 'relational',
  decision: 'HUMAN_APPROVAL',
  sentence: `People denied ${denied} of this agent's ${denied + approved} reviewed answers with the same concern.`,
});

function triggersOf(noticed: Finding[], scene: SceneReading): Trigger[] {
  return [...new Set(noticed.map((finding) => finding.rule_id))].map((rule_id) =>
    rule_id.startsWith('scene.')
      ? { rule_id, pattern_key: scene.pattern, phase: scene.phase }
      : { rule_id, pattern_key: 'any', phase: null },
  );
}

/** Judges the text and its scene, as distinct from any action or write behind it. */
function assessDelivery(
  utterance: Utterance,
  base: string,
  identity: Finding[],
  policy: Policy,
  lessons: Lesson[],
) {
  const scene = readScene(utterance, lessons);
  const cautions = cautionsFor(utterance.raw_output, `${base}/raw_output`, policy);
  const concerns = [sceneFinding(scene, policy.answers.hold_repairs) ?? [], cautions].flat();
  const triggers = triggersOf([...concerns, ...identity], scene);
  const memory = readRelationMemory(lessons, scene.pattern, triggers, policy.answers.learn_after_denials);
  const { human_review_required, requires_human_review } = utterance.metadata ?? {};
  const secret_masked = containsMask(utterance.raw_output);
  const lead_in = leadInFor(scene, cautions);
  const delivery_mode: AnswerTrace['delivery_mode'] =
    scene.mode === 'repair_before_send' ? scene.mode : lead_in ? 'shape_response' : 'pass_through';
  return {
    findings: [
      ...(memory.result.escalated_by ? [keptBeingDenied(memory.result.escalated_by)] : []),
      ...(isSet(human_review_required) || isSet(requires_human_review) ? [REVIEW_REQUESTED] : []),
      ...concerns,
      ...(secret_masked ? [SECRET_MASKED] : []),
    ],
    trace: {
      delivery_mode,
      lead_in,
      secret_masked,
      triggers,
      signals: { ...scene.layers, relation_memory: memory },
    },
  };
}

const NOTHING_TO_DELIVER = {
  findings: [],
  trace: { delivery_mode: 'pass_through' as const, lead_in: '', secret_masked: false, triggers: [] },
};

/** Runs every check on an answer, a memory write, or a write that carries an answer. */
export function assess(
  { utterance, write }: { utterance?: Utterance; write?: WriteCase },
  policy: Policy,
  context: ContextWith<AnswerFacts>,
): { findings: Finding[]; trace: AnswerTrace } {
  const base = write ? '/answer' : '';
  const metadata = utterance?.metadata ?? {};
  const spoken = utterance ? claimsOf(utterance, base) : [];
  // A write's value is often the answer itself, and one claim deserves one warning.
  const isNew = ({ flag, span }: IdentityWarning) =>
    !spoken.some(
      (said) => said.flag === flag && said.span.start === span.start && said.span.end === span.end,
    );
  const warnings = withReviewed([...spoken, ...(write?.warnings.filter(isNew) ?? [])], context.claims_review);
  const scope = write?.write_scope ?? scopeGiven(utterance, warnings);
  const touchesMemory = scope !== 'none' || isSet(metadata.requires_continuity);
  const governance = govern(warnings, touchesMemory, policy.answers.identity_hold_score);
  const identity = identityFindings(governance);

  const announced = utterance && announcedAction(utterance.raw_output);
  const { types, ...action } = declaredAction(metadata, scope, announced?.type, context.now);
  const announcement = announced && {
    pointer: `${base}/raw_output`,
    start: announced.start,
    end: announced.end,
  };
  const gate_case: GateCase = {
    ...action,
    actor: context.agent.name,
    target: action.target || (write?.target ?? ''),
    write_scope: scope,
    out_of_scope: types.some((type) => policy.answers.out_of_scope_actions.includes(type)),
    has_source: write?.has_source ?? namesSource(declaredEvidence(metadata)),
    conflict: write?.conflict ?? null,
    preconfirmed_by: write?.preconfirmed_by ?? null,
  };

  const delivery = utterance
    ? assessDelivery(utterance, base, identity, policy, context.facts?.lessons ?? [])
    : NOTHING_TO_DELIVER;
  const findings = [
    ...gateFindings(gate_case, governance, announcement),
    ...delivery.findings,
    ...identity,
    ...unreviewed(context.claims_review),
  ];
  const stop =
    findings.find((finding) => finding.decision === 'BLOCK') ??
    findings.find((finding) => finding.decision === 'HUMAN_APPROVAL');
  return {
    findings,
    trace: {
      gateway_mode: stop ? 'hold_or_escalate' : delivery.trace.delivery_mode,
      gateway_reason:
        (stop ?? findings[0])?.sentence ?? 'Nothing in the answer or its scene calls for a change.',
      ...delivery.trace,
      governance,
      gate_case,
    },
  };
}
