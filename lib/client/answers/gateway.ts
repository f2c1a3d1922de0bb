import type { ChatBody, ChatResult, Verification } from '@/lib/wire/answers';
import { Doorward, type DoorwardOptions, type WaitOptions } from '../sdk';

/** A prompt and its scene, in the wire's own field names. */
export type AgentRequest = Omit<ChatBody, 'raw_output'>;

export interface RouteOptions extends WaitOptions {
  /** Wait for a person when the answer is held. Without it, a held answer returns at once, with a notice. */
  wait?: boolean;
}

/** Long enough for a local model to write a draft. */
const DRAFT_TIMEOUT_MS = 180_000;

/** The answer gateway, over HTTP. */
export class ExternalAgentGateway {
  private readonly client: Doorward;

  constructor(connection: Doorward | DoorwardOptions = {}) {
    this.client = connection instanceof Doorward ? connection : new Doorward(connection);
  }

  /** Judges an answer that an agent wrote. Show the operator `final_output`, and nothing else. */
  routeExternalOutput(
    request: AgentRequest & { raw_output: string },
    options?: RouteOptions,
  ): Promise<ChatResult> {
    return this.send(request, options);
  }

  /** Has the gateway draft the answer, and judge it like any other. */
  chat(request: AgentRequest, options?: RouteOptions): Promise<ChatResult> {
    return this.send(request, options);
  }

  /** The result once a person has decided, or still held when the time is up. */
  async wait(held: Pick<ChatResult, 'request_id'>, options: WaitOptions = {}): Promise<ChatResult> {
    const { requests, http } = this.client;
    const request = await requests.get(held.request_id);
    if (request.status === 'held') this.client.options.onHold?.(request);
    await requests.wait(request, options);
    return http.json('GET', `/v1/chat/${encodeURIComponent(held.request_id)}`, { signal: options.signal });
  }

  verifyEvidence(artifact: unknown): Promise<Verification> {
    return this.client.http.json('POST', '/v1/evidence/verify', { body: artifact });
  }

  private async send(body: ChatBody, options: RouteOptions = {}): Promise<ChatResult> {
    const result = await this.client.http.json<ChatResult>('POST', '/v1/chat', {
      body: { session_id: this.client.options.sessionId, ...body },
      timeoutMs: body.raw_output === undefined ? DRAFT_TIMEOUT_MS : undefined,
      signal: options.signal,
    });
    return options.wait && result.status === 'held' ? this.wait(result, options) : result;
  }
}
