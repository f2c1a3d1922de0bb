import { type Actor, requireScope } from '@/lib/auth/actor';
import { evaluate, freshContext, prepare } from '@/lib/engine';
import { acceptPolicy } from '@/lib/engine/policy-files/accept';
import { judgeToolCall } from '@/lib/judges';
import { dataDir } from '@/lib/runtime/settings';
import type { Trial, TrialBody } from '@/lib/wire/policy';
import { firstFacts } from '../kinds';
import { policyAt } from './stored-policy';

const NO_AGENT = '00000000-0000-0000-0000-000000000000';

/** Judges a proposal as an enforced agent's first try. Nothing is stored, and no model is called. */
export async function tryProposal(
  actor: Actor,
  { proposal: sent, document, agent: name = 'agent' }: TrialBody,
): Promise<Trial> {
  requireScope(actor, 'read');
  const { tenantId } = actor;
  const policy = document ? acceptPolicy(document) : await policyAt(tenantId, actor.policyVersion);
  const agent = { id: NO_AGENT, name };
  const withoutModel = { ...policy, runs: { ...policy.runs, intent_model: undefined } };
  const { proposal, context } = prepare(sent, policy, {
    ...freshContext(name, new Date().toISOString()),
    agent,
    guard_paths: [dataDir()],
    facts: await firstFacts({ tenantId, agent, policy: withoutModel, proposal: sent }),
  });
  const { verdict, needs } = evaluate(proposal, policy, context);

  const matches =
    proposal.kind === 'tool_call' ? judgeToolCall(proposal, policy, context).reading.matches : [];
  const objecting = new Set(verdict.findings.map(({ rule_id }) => rule_id));
  const passed = new Map(
    matches
      .filter(({ rule_id }) => !objecting.has(rule_id))
      .map(({ rule_id, sentence }) => [rule_id, { rule_id, sentence }]),
  );
  return { proposal, verdict, passed: [...passed.values()], needs: needs === 'claims' ? 'review' : needs };
}
