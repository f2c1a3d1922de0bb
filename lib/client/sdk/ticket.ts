import { messageOf } from '@/lib/core/errors';
import type { Proposal } from '@/lib/wire/proposal';
import type { GateRequest, OutcomeBody } from '@/lib/wire/request';
import { DoorwardError } from './http';
import { NotAllowedError, refusalOf } from './refusal';
import type { Requests, WaitOptions } from './requests';

const SUMMARY_LENGTH = 2000;

/** What a tool may want to know of the go-ahead that it got. */
export interface Approval {
  /** What the approver wrote, if anything. */
  note?: string;
  request: GateRequest;
}

/** One submitted proposal, from its verdict to its outcome. It keeps the raw proposal, which the gateway does not. */
export class Ticket<P extends Proposal> {
  constructor(
    private readonly requests: Requests,
    readonly proposal: P,
    public request: GateRequest,
  ) {}

  get held(): boolean {
    return this.request.status === 'held';
  }

  get approval(): Approval | undefined {
    if (this.request.votes.length === 0) return undefined;
    return { note: this.request.votes.findLast((vote) => vote.reason)?.reason, request: this.request };
  }

  /** Waits for a person, if it is held. Aborting withdraws the request, as nobody would act on the decision. */
  async wait(options: WaitOptions = {}): Promise<this> {
    try {
      this.request = await this.requests.wait(this.request, options);
      return this;
    } catch (error) {
      if (options.signal?.aborted) await this.withdraw();
      throw error;
    }
  }

  /**
   * Call this right before acting. It spends the approval, if there is one, and returns what must run. It
   * throws a `NotAllowedError` if nothing may.
   */
  async claim(): Promise<P> {
    const approved = await this.approved();
    if (this.request.status === 'allowed') return approved;
    this.request = await this.spend(() => this.requests.redeem(this.request.id, approved));
    if (this.request.status === 'redeemed') return approved;
    throw refusalOf(this.request) ?? new DoorwardError(200, 'bad_reply', 'The approval was not redeemed.');
  }

  /** What was allowed or approved: the person's edit, else the proposal. It spends nothing. */
  async approved(): Promise<P> {
    const refusal = refusalOf(this.request);
    if (refusal) throw refusal;
    if (!this.request.edited) return this.proposal;
    // An edit keeps its request's kind.
    const edit = this.request.proposal as P | null;
    if (edit && targetOf(edit) === targetOf(this.proposal)) return edit;
    await this.withdraw();
    throw new NotAllowedError('unusable_edit', this.request);
  }

  /** Makes a call that uses up the approval, and explains a conflict by the request's present state. */
  async spend<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof DoorwardError) || error.status !== 409) throw error;
      this.request = await this.requests.get(this.request.id);
      throw refusalOf(this.request) ?? error;
    }
  }

  /** Never throws: the action has happened, and failing now would invite a second attempt. */
  async report(outcome: OutcomeBody): Promise<void> {
    const summary = outcome.summary?.slice(0, SUMMARY_LENGTH).toWellFormed();
    try {
      this.request = await this.requests.report(this.request.id, { ...outcome, summary });
    } catch (error) {
      console.warn(`Doorward did not record the outcome of request ${this.request.id}: ${messageOf(error)}`);
    }
  }

  /** Runs a claimed action and reports how it went. `failed` spots a failure that is returned, not thrown. */
  async track<R>(action: () => R | Promise<R>, failed?: (result: R) => boolean): Promise<R> {
    let result: R;
    try {
      result = await action();
    } catch (error) {
      await this.report({ ok: false, summary: messageOf(error) });
      throw error;
    }
    await this.report({ ok: !failed?.(result) });
    return result;
  }

  /** Best effort: a request that cannot be withdrawn expires by itself. */
  async withdraw(): Promise<void> {
    this.request = await this.requests.withdraw(this.request.id).catch(() => this.request);
  }
}

/** What no edit can change: a tool can take other arguments, but cannot become another tool or change folder. */
const targetOf = (proposal: Proposal): string =>
  JSON.stringify(['tool' in proposal ? proposal.tool : null, 'cwd' in proposal ? proposal.cwd : null]);
