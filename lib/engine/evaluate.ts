import { DECISIONS, type Decision, isStricter, type Mode, strictestMode } from '@/lib/core/vocabulary';
import { judgeOf, type Reader } from '@/lib/judges';
import { overridden } from '@/lib/policy/built-in';
import { isCategoryEnforced } from '@/lib/policy/categories';
import type { Policy } from '@/lib/policy/document';
import type { Tightened } from '@/lib/policy/local';
import { calibrated } from '@/lib/policy/reducer';
import { verificationFor } from '@/lib/policy/skills';
import type { Finding } from '@/lib/wire/finding';
import { type Proposal, traitsOf } from '@/lib/wire/proposal';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { applyRules, localPolicyOf, type Ruling } from './findings';
import { lifts } from './lift';
import { isReturned, type Resolution, resolve, type Situation } from './resolve';
import { builtInAssessment } from './sensor';
import type { Evaluation } from './types';

const PAUSED: Finding = {
  rule_id: 'agent.paused',
  category: 'agent',
  decision: 'HUMAN_APPROVAL',
  sentence: 'This agent is paused, so each action waits.',
};
const ASKED: Finding = {
  rule_id: 'agent.asked',
  category: 'agent',
  decision: 'HUMAN_APPROVAL',
  sentence: 'The agent asked for a person to decide.',
};
// The error's own words stay out of it: they could quote the raw proposal.
export const JUDGE_FAILED: Finding = {
  rule_id: 'judge.failed',
  category: 'integrity',
  decision: 'HUMAN_APPROVAL',
  sentence: 'Doorward failed while judging this, so a person decides.',
};

const MOST_FINDINGS = 100;

/** Cuts repeats only: a flood of some findings must not hide another rule from the person, or from a route. */
function trimmed(findings: Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter(({ rule_id, source }, index) => {
    const isFirst = !seen.has(`${source} ${rule_id}`);
    seen.add(`${source} ${rule_id}`);
    return isFirst || index < MOST_FINDINGS;
  });
}

function ruleSafely(proposal: Proposal, policy: Policy, context: Context, read?: Reader): Ruling {
  const carried = carriedFindings(proposal, policy, context);
  try {
    return applyRules(proposal, policy, context, { read, carried });
  } catch {
    return {
      findings: [JUDGE_FAILED, ...carried],
      summary: JUDGE_FAILED.sentence,
      settled: true,
      amounts: {},
    };
  }
}

/** Findings stored with the request, under today's policy: a rule that is gone or changed no longer has its old say. */
function carriedFindings(proposal: Proposal, policy: Policy, context: Context): Finding[] {
  return (context.added_findings ?? []).flatMap((finding) => {
    if (!finding.source && proposal.kind === 'tool_call' && finding.decision !== 'ALLOW')
      return overridden(finding, policy);
    if (finding.source !== 'tenant') return [finding];
    const rule = policy.rules.find(({ id }) => id === finding.rule_id);
    return rule ? [{ ...finding, decision: rule.decision }] : [];
  });
}

/** Resolves with and without the local layer and keeps the stricter, so that no local setting can loosen by a detour. */
function resolveLayers(
  findings: Finding[],
  policy: Policy,
  local: Tightened | undefined,
  situation: Situation,
): Resolution {
  if (!local) return resolve(findings, policy, situation);
  const merged = resolve(findings, local.policy, situation);
  const own = resolve(
    findings.filter(({ source }) => source !== 'local'),
    policy,
    situation,
  );
  if (merged.decision === 'BLOCK' || merged.policy_decision === 'HUMAN_APPROVAL') {
    if (own.decision !== 'BLOCK') return merged;
  }
  const needs = own.needs ?? merged.needs;
  if (!isStricter(own.decision, merged.decision)) return { ...merged, needs };
  return {
    ...own,
    findings: [...own.findings, ...findings.filter(({ source }) => source === 'local')],
    needs,
  };
}

function statusOf(decision: Decision, binding: boolean, asksPerson: boolean): Verdict['status'] {
  if (binding && decision === 'BLOCK') return 'blocked';
  if (asksPerson) return 'held';
  if (!binding || decision === 'ALLOW') return 'allowed';
  return isReturned(decision) ? 'returned' : 'held';
}

/** The shortest time that a tenant's rule names, else the policy's. A local rule can only shorten that. */
function timeFor(key: 'hold_seconds' | 'approval_seconds', findings: Finding[], policy: Policy): number {
  let own = Number.POSITIVE_INFINITY;
  let local = Number.POSITIVE_INFINITY;
  for (const { [key]: seconds, source, decision } of findings) {
    if (seconds === undefined || decision === 'ALLOW') continue;
    if (source === 'local') local = Math.min(local, seconds);
    else own = Math.min(own, seconds);
  }
  return Math.min(Number.isFinite(own) ? own : policy[key], local);
}

function assessmentsOf(ruling: Ruling, policy: Policy, context: Context) {
  const outside = context.sensor && !('error' in context.sensor) ? context.sensor : undefined;
  const raw = outside ?? (ruling.reading ? builtInAssessment(ruling.reading) : ruling.assessment);
  // Temperatures were fitted to the configured sensor, so they leave the other one alone.
  const fitted = raw && ruling.reading && (outside !== undefined) === (policy.sensor.provider !== 'builtin');
  const assessment = fitted ? calibrated(raw, policy.sensor.temperatures) : raw;
  return { raw, assessment, advising: outside && assessment };
}

/** The verdict on a masked proposal. Pure and deterministic, and it never throws. `read` lets a back-test share a reading. */
export function evaluate(proposal: Proposal, policy: Policy, context: Context, read?: Reader): Evaluation {
  const local = localPolicyOf(proposal, policy);
  const ruling = ruleSafely(proposal, policy, context, read);
  let ruled = [...ruling.findings];
  if (proposal.ask) ruled.push(ASKED);
  if (context.paused) ruled.push(PAUSED);
  const spared = lifts(ruled, ruling.reading, local?.policy ?? policy, context);
  if (spared) ruled = ruled.filter(({ decision }) => decision === 'ALLOW');

  const mode: Mode = proposal.kind === 'tool_call' ? strictestMode([context.mode, local?.mode]) : 'enforce';
  const categories = (local?.policy ?? policy).enforce_categories;
  // After a failure nobody knows the action's category, so any listed one counts.
  const failed = categories.length > 0 && ruled.some(({ rule_id }) => rule_id === JUDGE_FAILED.rule_id);
  const binding = mode === 'enforce' || failed || isCategoryEnforced(categories, ruled, ruling.reading);
  const asksPerson = proposal.ask === true || context.paused === true;

  const { raw, assessment, advising } = assessmentsOf(ruling, policy, context);
  const resolution = resolveLayers(ruled, policy, local, {
    context,
    consultsSensor: !ruling.settled && policy.sensor.provider !== 'builtin',
    assessment: advising,
    shadowed: mode === 'shadow' && !binding,
  });
  const { decision, policy_decision } = resolution;
  const findings = resolution.findings.sort(
    (a, b) => DECISIONS.indexOf(b.decision) - DECISIONS.indexOf(a.decision),
  );
  const deciding = findings.find((finding) => finding.decision === decision);
  const advice =
    decision === 'ALLOW'
      ? undefined
      : (deciding?.advice ?? findings.find((finding) => finding.advice)?.advice);
  const hasAmounts = Object.keys(ruling.amounts).length > 0;

  const verdict: Verdict = {
    status: statusOf(decision, binding, asksPerson),
    decision,
    policy_decision,
    reason: deciding?.sentence ?? spared?.[0]?.why ?? ruling.summary,
    findings: trimmed(findings),
    mode,
    enforced: binding || asksPerson,
    hold_seconds: timeFor('hold_seconds', findings, policy),
    approval_seconds: timeFor('approval_seconds', findings, policy),
  };
  if (spared) verdict.spared = spared;
  if (ruling.grants?.length) verdict.grants = ruling.grants;
  if (advice) verdict.advice = advice;
  if (assessment) verdict.assessment = assessment;
  if (raw !== assessment) verdict.raw_assessment = raw;
  if (ruling.detail) verdict.detail = ruling.detail;
  if (hasAmounts) verdict.amounts = ruling.amounts;
  if (local?.warnings.length) verdict.warnings = [...local.warnings];
  if (context.counters?.verifications) verdict.verifications_done = context.counters.verifications;
  if (decision === 'ALLOW_WITH_VERIFICATION') {
    const clues = {
      text: judgeOf(proposal).text(proposal),
      toolClass: ruling.reading?.tool_class,
      changedFiles: (proposal.kind === 'tool_call' && proposal.context?.repo?.changed_files?.length) || 0,
      sensitiveResource: assessment?.sensitive_resource ?? 0,
    };
    const named =
      context.review && 'decision' in context.review ? context.review.verification_skill : undefined;
    verdict.verification = verificationFor(clues, named);
  }

  const isUnread =
    traitsOf(proposal.kind).spoken && policy.reviewer.provider !== 'none' && !context.claims_review;
  const lacking = resolution.needs ?? (isUnread && decision !== 'BLOCK' ? 'claims' : undefined);
  const needs = hasAmounts && !context.totals && decision !== 'BLOCK' ? 'totals' : lacking;
  return needs ? { verdict, needs } : { verdict };
}
