import type { Decision } from '@/lib/core/vocabulary';
import { applyRules } from '@/lib/frames/rules';
import { waitsByDefault } from '@/lib/frames/screen';
import { fits } from '@/lib/policy/rules/patterns';
import type { AppSelector, AppsPolicy } from '@/lib/policy/sections/apps';
import type { Finding } from '@/lib/wire/finding';
import type { AppRules, Target } from '@/lib/wire/frames';
import { DEFAULT_APP } from '@/lib/wire/kinds/app-action';
import type { AppDetail } from './types';

/** A tenant with one app never names it, so its default name would mean nothing to the reader. */
export const actionName = (title: string, app: string): string =>
  app === DEFAULT_APP ? `"${title}"` : `"${title}" in ${app}`;

export interface OfferedAction {
  app: string;
  route: string | undefined;
  target: Target;
  /** The agent's name and its owner's address. */
  users: string[];
}

function selects(selector: AppSelector, { app, route, target, users }: OfferedAction): boolean {
  const among = (patterns: string[] | undefined, ...texts: string[]) =>
    patterns?.some((pattern) => texts.some((text) => fits(pattern, text))) ?? true;
  const lower = (text: string) => text.toLowerCase();
  return (
    among(selector.apps, app) &&
    // A query or fragment must not take a page out of its rule.
    among(selector.routes, route ?? '', route?.split(/[?#]/, 1)[0] ?? '') &&
    among(selector.action_ids, target.id) &&
    among(selector.risks, target.risk) &&
    among(selector.users?.map(lower), ...users.map(lower))
  );
}

const finding = (rule: string, decision: Decision, sentence: string, category = 'policy'): Finding => ({
  rule_id: `app.${rule}`,
  category,
  decision,
  sentence,
  ...(decision === 'BLOCK' && { advice: 'Do not retry. Tell the person what you could not do.' }),
});

function optionFindings(rule: string, whose: string, rules: AppRules, target: Target): Finding[] {
  const answer = applyRules(rules, target);
  if (answer.allow && !answer.requiresApproval) return [];
  const sentence = `"${target.title}" ${answer.allow ? 'waits' : 'is blocked'}: under ${whose} policy, ${answer.reason}.`;
  return [finding(rule, answer.allow ? 'HUMAN_APPROVAL' : 'BLOCK', sentence)];
}

const tenantOptions = (policy: AppsPolicy): AppRules => ({
  deniedActionIds: policy.denied_action_ids,
  allowedActionIds: policy.allowed_action_ids,
  deniedRisks: policy.denied_risks,
  allowedRisks: policy.allowed_risks,
  requireApprovalForRisks: policy.require_approval_for_risks,
});

/** What the contract, the tenant and the app each ask of an action that the frame offers. */
export function policyFindings(
  subject: OfferedAction,
  policy: AppsPolicy,
  appRules: AppRules | undefined,
): { findings: Finding[]; exception: AppDetail['exception'] } {
  const { app, target } = subject;
  const named = actionName(target.title, app);
  const exception = waitsByDefault(target.risk)
    ? policy.exceptions.find((candidate) => selects(candidate, subject))
    : undefined;
  const findings: Finding[] = [];
  if (waitsByDefault(target.risk) && !exception) {
    const effect = target.risk === 'external' ? 'has effects outside the app' : 'may not be undone';
    findings.push(finding(target.risk, 'HUMAN_APPROVAL', `${named} ${effect}.`, target.risk));
  } else if (target.contract.requiresConfirmation) {
    findings.push(finding('confirmation', 'HUMAN_APPROVAL', `${named} asks for a person's confirmation.`));
  }
  findings.push(...optionFindings('tenant_policy', "the tenant's", tenantOptions(policy), target));
  for (const { id, decision, reason } of policy.rules.filter((rule) => selects(rule, subject))) {
    const verb = decision === 'BLOCK' ? 'blocks' : 'holds';
    findings.push(finding(`rule.${id}`, decision, reason ?? `The rule ${id} ${verb} ${named}.`));
  }
  if (appRules) findings.push(...optionFindings('app_policy', "the app's own", appRules, target));
  if (!exception || findings.length > 0) return { findings, exception: undefined };
  const { id, reason } = exception;
  const sentence = `The exception ${id} lets ${named} run without a person: ${reason}`;
  return { findings: [finding(`exception.${id}`, 'ALLOW', sentence)], exception: { id, reason } };
}

export const ownerOf = (subject: OfferedAction, policy: AppsPolicy): string | undefined =>
  policy.owners.find((entry) => selects(entry, subject))?.owner ?? subject.target.contract.owner;
