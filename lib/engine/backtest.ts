import { type Decision, isStricter, type Status } from '@/lib/core/vocabulary';
import type { Reader } from '@/lib/judges';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { guardSettingsOf } from '@/lib/policy/built-in';
import type { Policy } from '@/lib/policy/document';
import type { ChangeType } from '@/lib/wire/policy';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { evaluate } from './evaluate';

export interface StoredCase {
  proposal: Proposal;
  context: Context;
  /** The action took place, so it counts towards the day's totals. */
  wentAhead: boolean;
  /** The stored outcome, when the live policy and this engine gave it. It saves judging most requests twice. */
  stored?: { decision: Decision; status: Status };
}

export interface Difference {
  before: Verdict;
  after: Verdict;
}

export interface Comparison {
  difference?: Difference;
  /** The draft would have asked a model that was not asked at the time; it counts as unavailable. */
  lacksModel: boolean;
}

const NO_TRIES = { verifications: 0, replans: 0 };

/** Reading the call is most of the cost of judging it, and most drafts change nothing that the reader sees. */
function readingOnce(): Reader {
  let reading: ReturnType<Reader> | undefined;
  return (...call) => {
    reading ??= readToolCall(...call);
    return reading;
  };
}

/**
 * Judges stored requests, oldest first, under the live policy and a draft. The live policy is the baseline, and
 * not the stored verdict, so that earlier policy changes and upgrades do not show up as the draft's doing.
 */
export function createComparer(live: Policy, draft: Policy): (stored: StoredCase) => Comparison {
  const hasTotals = [...live.rules, ...draft.rules].some((rule) => rule.daily_total);
  const readAlike = JSON.stringify(guardSettingsOf(live)) === JSON.stringify(guardSettingsOf(draft));
  let day = '';
  // A new daily limit has no stored totals, so they are added up along the way.
  const totalsByAgent = new Map<string, Map<string, number>>();

  function totalsSoFar({ now, agent }: Context): Map<string, number> {
    if (now.slice(0, 10) > day) {
      day = now.slice(0, 10);
      totalsByAgent.clear();
    }
    const totals = totalsByAgent.get(agent.id) ?? new Map<string, number>();
    totalsByAgent.set(agent.id, totals);
    return totals;
  }

  return ({ proposal, context: then, wentAhead, stored }) => {
    const running = hasTotals ? totalsSoFar(then) : undefined;
    const totals = { ...(running && Object.fromEntries(running)), ...then.totals };
    const context = { ...then, totals, counters: then.counters ?? NO_TRIES };
    const read = readAlike ? readingOnce() : undefined;
    const { verdict: after, needs } = evaluate(proposal, draft, context, read);
    const lacksModel = needs !== undefined;
    if (!running && after.decision === stored?.decision && after.status === stored.status)
      return { lacksModel };

    const before = evaluate(proposal, live, context, read).verdict;
    if (running && wentAhead) {
      for (const [key, amount] of Object.entries({ ...before.amounts, ...after.amounts })) {
        running.set(key, (running.get(key) ?? 0) + amount);
      }
    }
    const isSame = before.decision === after.decision && before.status === after.status;
    return isSame ? { lacksModel } : { difference: { before, after }, lacksModel };
  };
}

const reachesPerson = (decision: Decision) => decision === 'HUMAN_APPROVAL' || decision === 'FRONTIER_REVIEW';

/** `objected`: a person denied the request, or labelled it risky. */
export function changeTypeOf({ before, after }: Difference, objected: boolean): ChangeType {
  const isSameDecision = before.decision === after.decision;
  const isLooser = isSameDecision ? after.status === 'allowed' : isStricter(before.decision, after.decision);
  if (!isLooser) return before.decision === 'ALLOW' || isSameDecision ? 'newly_stopped' : 'tightened';
  const passesUnseen = isSameDecision || !(reachesPerson(after.decision) || after.decision === 'BLOCK');
  if (objected && passesUnseen) return 'risky_allowed';
  return reachesPerson(before.decision) && passesUnseen ? 'interruption_saved' : 'loosened';
}
