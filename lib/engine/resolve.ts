import { type Decision, isStricter, strictestDecision } from '@/lib/core/vocabulary';
import type { Policy } from '@/lib/policy/document';
import { reduceAssessment } from '@/lib/policy/reducer';
import type { Assessment } from '@/lib/wire/assessment';
import type { Finding } from '@/lib/wire/finding';
import type { Context, REVIEW_DECISIONS } from '@/lib/wire/verdict';
import type { Need } from './types';

export interface Situation {
  context: Context;
  /** Whether an outside sensor advises when no rule objects. */
  consultsSensor: boolean;
  /** The outside sensor's answers, calibrated. */
  assessment?: Assessment;
  /** Shadow mode, with nothing that enforces this action: the verdict is only recorded. */
  shadowed: boolean;
}

export interface Resolution {
  policy_decision: Decision;
  decision: Decision;
  findings: Finding[];
  needs?: Need;
}

const REVIEWED: Record<(typeof REVIEW_DECISIONS)[number], Decision> = {
  ALLOW: 'ALLOW',
  VERIFY: 'ALLOW_WITH_VERIFICATION',
  REPLAN: 'REPLAN',
  HUMAN_REQUIRED: 'HUMAN_APPROVAL',
  BLOCK: 'BLOCK',
};

export const isReturned = (decision: Decision): boolean =>
  decision === 'ALLOW_WITH_VERIFICATION' || decision === 'REPLAN';

const strictestOf = (findings: Finding[]) => strictestDecision(findings.map(({ decision }) => decision));

function isUsedUp(decision: Decision, policy: Policy, counters: Context['counters']): boolean {
  if (!counters || !isReturned(decision)) return false;
  return decision === 'REPLAN'
    ? counters.replans >= policy.max_replans_per_action
    : counters.verifications >= policy.max_verification_cycles;
}

/** Takes the rules' findings through the sensor, anti-loop and the reviewer, to one decision. */
export function resolve(ruled: Finding[], policy: Policy, situation: Situation): Resolution {
  const { context, assessment, shadowed } = situation;
  const findings = [...ruled];
  let needs: Need | undefined;

  if (situation.consultsSensor && strictestOf(findings) === 'ALLOW') {
    if (!context.sensor) needs = 'sensor';
    const advice =
      shadowed && context.sensor && !assessment
        ? undefined
        : reduceAssessment(assessment, policy.sensor.thresholds);
    if (advice) findings.push(advice);
  }

  const policy_decision = strictestOf(findings);
  const cause = findings
    .find(({ decision }) => decision === policy_decision)
    ?.sentence.replace(/(?<![.!?])$/, '.');
  const end = (decision: Decision): Resolution => ({ policy_decision, decision, findings, needs });
  const askPerson = (rule_id: string, why: string, need?: Need): Resolution => {
    needs ??= need;
    findings.push({
      rule_id,
      category: 'review',
      decision: 'HUMAN_APPROVAL',
      sentence: `${cause} ${why}, so a person decides.`,
    });
    return end('HUMAN_APPROVAL');
  };
  const returnToAgent = (decision: Decision): Resolution =>
    context.counters
      ? end(decision)
      : askPerson('loop.unknown', 'Earlier tries cannot be counted', 'counters');

  if (isReturned(policy_decision)) {
    if (!isUsedUp(policy_decision, policy, context.counters)) return returnToAgent(policy_decision);
    findings.push({
      rule_id: 'loop.repeated',
      category: 'review',
      decision: 'FRONTIER_REVIEW',
      sentence: `${cause} The agent was sent back as often as the policy permits.`,
    });
  } else if (policy_decision !== 'FRONTIER_REVIEW') return end(policy_decision);

  if (shadowed && !needs && !policy.reviewer.run_in_shadow) return end('FRONTIER_REVIEW');
  if (policy.reviewer.provider === 'none') return askPerson('reviewer.absent', 'No reviewer is set up');
  const { review } = context;
  if (!review) return askPerson('reviewer.unavailable', 'The reviewer was not asked', 'review');
  if ('error' in review)
    return askPerson('reviewer.unavailable', `The reviewer did not answer (${review.error})`);

  const reviewed = REVIEWED[review.decision];
  findings.push({
    rule_id: 'reviewer.decided',
    category: 'review',
    decision: reviewed,
    sentence: `The reviewer says: ${review.reason}`,
  });
  // The reviewer never lowers a rule: a check that a rule asks for is still due, until its tries are used up.
  const due = strictestOf(
    ruled.filter(({ decision }) => isReturned(decision) && !isUsedUp(decision, policy, context.counters)),
  );
  const decision = isStricter(due, reviewed) ? due : reviewed;
  if (!isReturned(decision)) return end(decision);
  return isUsedUp(decision, policy, context.counters)
    ? askPerson('loop.exhausted', 'The reviewer would send the agent back yet again')
    : returnToAgent(decision);
}
