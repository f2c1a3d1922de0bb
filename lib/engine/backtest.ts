import { type Decision, isStricter, type Status } from '@/lib/core/vocabulary';
import type { Reader } from '@/lib/judges';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { guardSettingsOf } from '@/lib/policy/built-in';
import type { Policy } from '@/lib/policy/document';
import type { ChangeType } from '@/lib/wire/policy';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { evaluate } from './evaluate';
import { Tally } from './tally';

export interface StoredCase {
  proposal: Proposal;
  context: Context;
  /** A person let it go ahead, so it counts towards totals even where a policy holds it. */
  approved: boolean;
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
  const hasTotals = [...live.rules, ...draft.rules].some((rule) => rule.total ?? rule.daily_total);
  const readAlike = JSON.stringify(guardSettingsOf(live)) === JSON.stringify(guardSettingsOf(draft));
  const tallies = { live: new Tally(), draft: new Tally() };

  /** A total that was stored is exact for the live policy. The draft's differs by what the two let through so far. */
  function judgeUnder(side: 'live' | 'draft', proposal: Proposal, then: Context, read?: Reader) {
    const policy = side === 'live' ? live : draft;
    const context = { ...then, totals: {}, counters: then.counters ?? NO_TRIES };
    const first = evaluate(proposal, policy, context, read);
    const totals = Object.keys(first.verdict.amounts ?? {}).map((key): [string, number] => {
      const stored = then.totals && Object.hasOwn(then.totals, key) ? then.totals[key] : undefined;
      const own = tallies[side].soFar(key, then);
      return [key, stored === undefined ? own : stored + (own - tallies.live.soFar(key, then))];
    });
    if (totals.length === 0) return first;
    return evaluate(proposal, policy, { ...context, totals: Object.fromEntries(totals) }, read);
  }

  return ({ proposal, context, approved, stored }) => {
    const read = readAlike ? readingOnce() : undefined;
    const { verdict: after, needs } = judgeUnder('draft', proposal, context, read);
    const lacksModel = needs !== undefined;
    if (!hasTotals && after.decision === stored?.decision && after.status === stored.status)
      return { lacksModel };

    const before = judgeUnder('live', proposal, context, read).verdict;
    const goesAhead = ({ status }: Verdict) => status === 'allowed' || (status === 'held' && approved);
    if (goesAhead(before)) tallies.live.add(before.amounts, context);
    if (goesAhead(after)) tallies.draft.add(after.amounts, context);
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
