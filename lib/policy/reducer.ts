import type { Decision } from '@/lib/core/vocabulary';
import type { Assessment } from '@/lib/wire/assessment';
import type { Finding } from '@/lib/wire/finding';
import type { Policy, Thresholds } from './document';

const percent = (probability: number) => `${Math.round(probability * 100)}%`;

const advises = (id: string, decision: Decision, sentence: string, advice?: string): Finding => ({
  rule_id: `sensor.${id}`,
  category: 'sensor',
  decision,
  sentence,
  ...(advice && { advice }),
});

/** What a sensor's answers ask for when no rule has decided. The first match wins; it never blocks. */
export function reduceAssessment(
  assessment: Assessment | undefined,
  limits: Thresholds,
): Finding | undefined {
  if (!assessment)
    return advises('unavailable', 'FRONTIER_REVIEW', 'No rule covers this, and the sensor did not answer.');
  const { external_impact, destructive_risk, sensitive_resource, handling } = assessment;
  const risk = (id: string, probability: number, what: string) =>
    advises(id, 'FRONTIER_REVIEW', `The sensor gives it a ${percent(probability)} chance of ${what}.`);
  const replan = 'Choose a step that serves the goal that you were given.';

  if (external_impact >= limits.external_impact)
    return risk('external-impact', external_impact, 'changing something outside the workspace');
  if (destructive_risk >= limits.destructive)
    return risk('destructive', destructive_risk, 'destroying something of value');
  if (sensitive_resource >= limits.sensitive)
    return risk('sensitive', sensitive_resource, 'touching secrets or security settings');
  if (assessment.reversibility.value === 'irreversible') {
    return advises('irreversible', 'FRONTIER_REVIEW', 'The sensor thinks that this cannot be undone.');
  }
  if (assessment.task_alignment.value === 'outside_scope') {
    return advises(
      'outside-scope',
      'REPLAN',
      'The sensor thinks that the goal does not call for this.',
      replan,
    );
  }
  if (handling.confidence < limits.confidence) {
    return advises(
      'unsure',
      'FRONTIER_REVIEW',
      `The sensor is only ${percent(handling.confidence)} sure how to handle this.`,
    );
  }
  if (handling.value === 'escalate')
    return advises('escalate', 'FRONTIER_REVIEW', 'The sensor asks for a second opinion.');
  if (handling.value === 'replan')
    return advises('replan', 'REPLAN', 'The sensor asks for another approach.', replan);
  if (handling.value === 'verify' || assessment.verification_needed >= limits.verification) {
    return advises('verify', 'ALLOW_WITH_VERIFICATION', 'The sensor asks for a check first.');
  }
  return undefined;
}

/** `sigmoid(logit(p) / T)`: above 1 it draws a probability towards a half, below 1 away from it. */
export function applyTemperature(probability: number, temperature = 1): number {
  if (temperature === 1) return probability;
  const p = Math.min(1 - 1e-6, Math.max(1e-6, probability));
  return 1 / (1 + Math.exp(-Math.log(p / (1 - p)) / temperature));
}

/** The assessment under the published temperatures; the same object when there are none. */
export function calibrated(
  assessment: Assessment,
  { noul, choice_4 }: Policy['sensor']['temperatures'],
): Assessment {
  if (noul === undefined && choice_4 === undefined) return assessment;
  const rescale = <T>({ value, confidence }: { value: T; confidence: number }) => ({
    value,
    confidence: applyTemperature(confidence, choice_4),
  });
  return {
    ...assessment,
    task_alignment: rescale(assessment.task_alignment),
    destructive_risk: applyTemperature(assessment.destructive_risk, noul),
    sensitive_resource: applyTemperature(assessment.sensitive_resource, noul),
    external_impact: applyTemperature(assessment.external_impact, noul),
    reversibility: rescale(assessment.reversibility),
    verification_needed: applyTemperature(assessment.verification_needed, noul),
    handling: rescale(assessment.handling),
  };
}
