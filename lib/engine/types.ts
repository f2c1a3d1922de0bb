import type { Proposal } from '@/lib/wire/proposal';
import type { Context, Verdict } from '@/lib/wire/verdict';

/** Context that costs a query or a model call, so the engine asks for it only when it matters. */
export type Need = 'totals' | 'sensor' | 'counters' | 'review' | 'claims';

export interface Evaluation {
  /** Safe to act on even while `needs` is set: what is missing counts as unavailable. */
  verdict: Verdict;
  /** The caller may add this to the context and evaluate again. */
  needs?: Need;
}

/** A raw proposal, made fit to judge and to store. */
export interface Prepared {
  /** Masked, without file content: the form that is judged, stored and written to the ledger. */
  proposal: Proposal;
  /** Masked, with file content: kept only while the request is held. Absent when it is the same. */
  whileHeld?: Proposal;
  /** The given context, plus the findings that only the raw proposal shows. */
  context: Context;
}
