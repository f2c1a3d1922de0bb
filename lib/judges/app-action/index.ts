import { hideFields } from '@/lib/frames/redact';
import type { Finding } from '@/lib/wire/finding';
import { type AppAction, actionLine } from '@/lib/wire/kinds/app-action';
import type { Judge } from '../judge';
import { frameFinding } from './frame-findings';
import { actionName, ownerOf, policyFindings } from './policy-findings';
import type { AppDetail, AppFacts } from './types';

const NOW_NEEDS_APPROVAL: Finding = {
  rule_id: 'app.needs_approval',
  category: 'policy',
  decision: 'BLOCK',
  sentence: 'Policy changed before the app claimed this action, and now wants a person to approve it.',
  advice: 'Request it again.',
};

/** Drops undefined fields, so that a verdict equals its stored copy. */
const asJson = (detail: AppDetail): AppDetail => JSON.parse(JSON.stringify(detail));

export const appActionJudge: Judge<AppAction, AppFacts, AppDetail> = {
  // Not the frame's id: a retry on a newer frame is the same action.
  action: ({ kind, app, action_id, input }) => ({ kind, app, action_id, input: input ?? null }),

  text: actionLine,

  redact(proposal, policy, context) {
    if (proposal.input === undefined) return proposal;
    const fields = [...policy.apps.redact_fields, ...(context.facts?.redact_fields ?? [])];
    return { ...proposal, input: hideFields(proposal.input, fields) };
  },

  judge(proposal, policy, context) {
    const facts = context.facts ?? {};
    const { frame, target, preconditions } = facts;
    const summary = `Runs ${actionName(target?.title ?? proposal.action_id, proposal.app)}.`;
    const users = [context.agent.name, ...(facts.user ? [facts.user] : [])];
    const subject = target && { app: proposal.app, route: frame?.route, target, users };
    const owner = subject && ownerOf(subject, policy.apps);
    const detail = { frame_id: frame?.id, route: frame?.route, target, owner, preconditions };

    const refusal = frameFinding(proposal, facts);
    if (refusal || !subject) return { summary, findings: refusal ? [refusal] : [], detail: asJson(detail) };

    const { findings, exception } = policyFindings(subject, policy.apps, facts.app_rules);
    if (facts.unattended && findings.some(({ decision }) => decision === 'HUMAN_APPROVAL')) {
      findings.push(NOW_NEEDS_APPROVAL);
    }
    return { summary, findings, detail: asJson({ ...detail, exception }) };
  },
};
