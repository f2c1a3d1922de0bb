import type { JsonObject } from '@/lib/core/json';
import { judgeOf } from '@/lib/judges';
import type { Proposal } from '@/lib/wire/proposal';

export { evaluate } from './evaluate';
export { freshContext, judgeAlone } from './offline';
export { prepare } from './prepare';
export type { Evaluation, Need, Prepared } from './types';

/** Stored with each request. Raise it when the same proposal, policy and context could get another verdict. */
export const ENGINE_VERSION = '2';

/** The part of a proposal that an approval is bound to. */
export const actionOf = (proposal: Proposal): JsonObject => judgeOf(proposal).action(proposal);

/** The action in a line or a few, for lists and search. */
export const textOf = (proposal: Proposal): string => judgeOf(proposal).text(proposal);
