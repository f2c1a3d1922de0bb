import { retrying, sleep } from '@/lib/core/retry';
import { STATUSES, type Status } from '@/lib/core/vocabulary';
import type { Page } from '@/lib/wire/page';
import type { Kind, ProposalInput } from '@/lib/wire/proposal';
import type { DecisionBody, GateRequest, OutcomeBody } from '@/lib/wire/request';
import { type CallOptions, DoorwardError, type Http, isAwayOrBusy, type Method } from './http';

/** Short enough for the idle limits of common reverse proxies. */
const LONG_POLL_SECONDS = 25;
const SHORTEST_POLL_MS = 250;

export interface WaitOptions {
  /** Stop waiting after this long; the request stays held. Default: wait until it is decided or expires. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export type RequestQuery = {
  status?: Status;
  kind?: Kind;
  session_id?: string;
  parent_id?: string;
  limit?: number;
  cursor?: string;
};

/** Ids of held requests, until they are seen to be decided. */
const announced = new Set<string>();

const pathOf = (id: string, verb = '') => `/v1/requests/${encodeURIComponent(id)}${verb}`;

/** The requests API. Calls that are safe to repeat are repeated while the gateway is away. */
export class Requests {
  constructor(
    private readonly http: Http,
    private readonly retryMs: number,
    private readonly onHold?: (request: GateRequest) => void,
  ) {}

  async submit(
    proposal: ProposalInput,
    { idempotencyKey = crypto.randomUUID(), signal }: Pick<CallOptions, 'idempotencyKey' | 'signal'> = {},
  ): Promise<GateRequest> {
    const request = await this.call('POST', '/v1/requests', { body: proposal, idempotencyKey, signal });
    this.announce(request);
    return request;
  }

  /** Tells `onHold` of a held request, once. */
  announce(request: GateRequest): void {
    if (request.status !== 'held') announced.delete(request.id);
    if (request.status !== 'held' || !this.onHold || announced.has(request.id)) return;
    announced.add(request.id);
    this.onHold(request);
  }

  get(id: string): Promise<GateRequest> {
    return this.call('GET', pathOf(id));
  }

  list(query: RequestQuery = {}): Promise<Page<GateRequest>> {
    return this.repeat(() => this.http.json('GET', '/v1/requests', { query }));
  }

  /** The request once it is no longer held, or still held at the time limit. Outlasts a gateway restart. */
  async wait(held: GateRequest, { timeoutMs = Infinity, signal }: WaitOptions = {}): Promise<GateRequest> {
    const deadline = Date.now() + timeoutMs;
    let request = held;
    while (request.status === 'held' && Date.now() < deadline) {
      const started = Date.now();
      const expiry = request.expires_at ? Date.parse(request.expires_at) : started;
      const poll = () => {
        const wait = Math.max(0, Math.min(LONG_POLL_SECONDS, Math.ceil((deadline - Date.now()) / 1000)));
        return this.once('GET', pathOf(held.id), { query: { wait }, timeoutMs: (wait + 15) * 1000, signal });
      };
      const until = Math.min(deadline, Math.max(expiry, started) + this.retryMs);
      request = await retrying(poll, { on: isAwayOrBusy, until, signal });
      // A gateway that is shutting down ends every wait at once.
      if (request.status === 'held' && Date.now() - started < SHORTEST_POLL_MS) {
        await sleep(SHORTEST_POLL_MS, signal);
      }
    }
    this.announce(request);
    return request;
  }

  /** Spends an approval. The key is new each time: a lost reply is asked for again, but a replay gets 409. */
  redeem(id: string, proposal: ProposalInput): Promise<GateRequest> {
    return this.call('POST', pathOf(id, '/redeem'), {
      body: { proposal },
      idempotencyKey: crypto.randomUUID(),
    });
  }

  report(id: string, outcome: OutcomeBody): Promise<GateRequest> {
    return this.call('POST', pathOf(id, '/outcome'), { body: outcome });
  }

  withdraw(id: string): Promise<GateRequest> {
    return this.once('POST', pathOf(id, '/withdraw'), { body: {} });
  }

  /** Needs the `approve` scope, which no agent's key has. */
  decide(id: string, decision: DecisionBody): Promise<GateRequest> {
    return this.once('POST', pathOf(id, '/decision'), { body: decision });
  }

  /** Any other POST that is safe to repeat. */
  post<T>(path: string, options: CallOptions): Promise<T> {
    return this.repeat(() => this.http.json<T>('POST', path, options), options.signal);
  }

  private repeat<T>(call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return retrying(call, { on: isAwayOrBusy, until: Date.now() + this.retryMs, signal });
  }

  private call(method: Method, path: string, options: CallOptions = {}): Promise<GateRequest> {
    return this.repeat(() => this.once(method, path, options), options.signal);
  }

  private async once(method: Method, path: string, options: CallOptions): Promise<GateRequest> {
    const reply = await this.http.json<GateRequest | undefined>(method, path, options);
    if (reply?.id && STATUSES.includes(reply.status)) return reply;
    throw new DoorwardError(
      200,
      'bad_reply',
      `${this.http.url} did not reply with a request. Is it Doorward?`,
    );
  }
}
