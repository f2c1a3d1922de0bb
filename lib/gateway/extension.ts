import type { AgentIdentity } from '@/lib/auth/actor';
import type { Problem } from '@/lib/core/errors';
import type { Json, JsonObject } from '@/lib/core/json';
import type { Kind } from '@/lib/core/vocabulary';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import type { ErasureCause } from '@/lib/ledger/erase';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal, ProposalOf } from '@/lib/wire/proposal';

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
export interface KindHandler<P extends Proposal> {
  /** First of all, outside any transaction: may refuse or complete the proposal. The digest is of the proposal as sent. */
  admit?(arriving: Case<P>): Promise<P>;
  /** Becomes `context.facts`, so it holds no secret. Read before judging, and again under the lock. */
  facts?(tx: Tx, subject: Case<P>): Promise<JsonObject>;
  /** Whether a retry with the same digest joins this open request. It does unless this says no. */
  joins?(write: Write, open: RequestRow, arriving: RequestRow): Promise<boolean> | boolean;
  /** May send an approval back: the request stays held, under its fresh verdict, and the person gets the problem. */
  refuseApproval?(shown: RequestRow, fresh: RequestRow): Problem | undefined;
}

export interface Task {
  tenantId: string;
  key: string;
  data: Json;
  /** 1 the first time. */
  attempt: number;
}

/** Runs outside any transaction, at least once. A throw is retried with back-off; `again` runs it at that time. */
export type TaskHandler = (task: Task) => Promise<{ again: Date } | undefined>;

/** How an area of the product takes part in the one pipeline. */
export interface Extension {
  kinds?: { [K in Kind]?: KindHandler<ProposalOf<K>> };
  /** Findings from outside the proposal, for any kind. On the path of every request, outside any transaction. */
  findings?(subject: Case): Promise<Finding[]> | Finding[];
  /** In the transaction of every change to a request, of any kind and origin. An arriving row is not yet queryable. */
  onChange?(write: Write, change: Change): Promise<void> | void;
  /** In the transaction that erases these requests: their free text must go from the area's tables too. */
  onErase?(write: Write, requestIds: string[], cause: ErasureCause): Promise<void>;
  tasks?: Record<string, TaskHandler>;
}
