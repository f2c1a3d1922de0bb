import type { Policy } from '@/lib/policy/document';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { evaluate } from './evaluate';
import { prepare } from './prepare';

/** An enforced agent's first try at an action, on a day with nothing spent. */
export function freshContext(agent = 'agent', now = '2000-01-01T00:00:00.000Z'): Context {
  return {
    now,
    agent: { id: agent, name: agent },
    mode: 'enforce',
    counters: { verifications: 0, replans: 0 },
    totals: {},
  };
}

/** Judges a raw proposal with no history and no outside model, as a trial does. */
export function judgeAlone(raw: Proposal, policy: Policy, context: Context = freshContext()): Verdict {
  const prepared = prepare(raw, policy, context);
  return evaluate(prepared.proposal, policy, prepared.context).verdict;
}
