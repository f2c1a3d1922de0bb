import type { JsonObject } from '@/lib/core/json';
import type { Policy } from '@/lib/policy/document';
import type { Assessment } from '@/lib/wire/assessment';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';

/** The context, with the facts of one kind. A trial or an offline judge may have none. */
export type ContextWith<Facts> = Omit<Context, 'facts'> & { facts?: Facts };

export interface Judgement<Detail = JsonObject> {
  findings: Finding[];
  /** One plain sentence on what the proposal would do, shown when no finding objects. */
  summary: string;
  /** The kind's own trace. It is stored, so it holds nothing that the masked proposal does not. */
  detail?: Detail;
  assessment?: Assessment;
}

/** All that the pipeline knows about one kind of proposal. Every member is pure. */
export interface Judge<P extends Proposal, Facts = JsonObject, Detail = JsonObject> {
  /** The part that an approval is bound to: what the digest covers. */
  action(proposal: P): JsonObject;
  /** The action in a line or a few, for lists and search. */
  text(proposal: P): string;
  /** Masks more than secrets, where the kind has its own redaction. Runs after secrets are masked. */
  redact?(proposal: P, policy: Policy, context: ContextWith<Facts>): P;
  /** Replaces what is kept only while the request is held, such as a file's content. */
  forRecord?(proposal: P): P;
  judge(proposal: P, policy: Policy, context: ContextWith<Facts>): Judgement<Detail>;
}
