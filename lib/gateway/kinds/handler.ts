import type { AgentIdentity } from '@/lib/auth/actor';
import type { Problem } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import type { ErasureCause } from '@/lib/ledger/erase';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import type { Proposal } from '@/lib/wire/proposal';

/** A proposal on its way to a verdict, with whose it is and what it is judged by. */
export interface Case<P extends Proposal = Proposal> {
  tenantId: string;
  agent: Pick<AgentIdentity, 'id' | 'name'>;
  policy: Policy;
  /** Raw on arrival and on an edit; the stored, masked form when a stored request is judged again. */
  proposal: P;
  /** Set when the request exists already: at an edit, an approval, a redemption or a resume. */
  requestId?: string;
}

/** A request's arrival, or a step in its life. */
export interface Change {
  /** The ledger's event: `request.submitted`, `request.approved`, … */
  event: string;
  actorId: string;
  /** Null on arrival. */
  before: RequestRow | null;
  after: RequestRow;
  /** Unmasked, on arrival and on an edit. It must not be stored in the clear. */
  raw?: Proposal;
}

/** What a kind needs from the server, beyond its pure judge. */
export interface KindHandler<P extends Proposal, Facts = JsonObject> {
  /** Once for a raw proposal, outside any transaction, so it may be slow. What it finds goes to `facts`. */
  admit?(arriving: Case<P>): Promise<Facts | undefined>;
  /**
   * Becomes `context.facts`, so it holds no secret. Read before judging, and again under the lock.
   * `known` is what `admit` found, or the facts as they were last read.
   */
  facts?(tx: Tx, subject: Case<P>, known?: Facts): Promise<Facts>;
  /** Whether a retry with the same digest joins this open request. It does unless this says no. */
  joins?(write: Write, open: RequestRow, arriving: RequestRow): Promise<boolean> | boolean;
  /** What a person's edit comes to, where one change implies another. It runs before the lock. */
  amend?(shown: P, edit: P, tenantId: string): Promise<P>;
  /** May send an approval back: the request stays held, under its fresh verdict, and the person gets the problem. */
  refuseApproval?(shown: RequestRow, fresh: RequestRow): Problem | undefined;
  /** In the transaction of every change to a request of this kind. An arriving row is not yet queryable. */
  follow?(write: Write, change: Change): Promise<void>;
  /** Erases what the kind's own tables hold of these requests. Returns other requests that must go with them. */
  erase?(write: Write, requestIds: string[], cause: ErasureCause): Promise<string[]>;
}
