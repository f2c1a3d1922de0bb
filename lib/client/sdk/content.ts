import { messageOf } from '@/lib/core/errors';
import type { Json, JsonObject } from '@/lib/core/json';
import type { Source } from '@/lib/wire/kinds/run';
import type { Stage } from '@/lib/wire/redaction';
import type { RedactBody, Redacted } from '@/lib/wire/runs';
import type { Requests, WaitOptions } from './requests';

export type ContentOrigin = Pick<RedactBody, 'session_id' | 'run_id' | 'adapter_id' | 'client'>;
export interface Pieces {
  texts?: string[];
  data?: Json;
}

/** A redaction policy blocks the content, or holds it for a person who has not decided yet. */
export class WithheldError extends Error {
  override readonly name = 'WithheldError';

  constructor(readonly verdict: Redacted) {
    const state =
      verdict.status === 'held' ? `holds it for a person (request ${verdict.request_id})` : 'blocked it';
    super(`Doorward screened the content and ${state}. ${verdict.reason ?? ''}`.trim());
  }
}

/** What to tell the model when a tool has run but its result could not be screened. */
export const whyWithheld = (error: unknown): string =>
  `The tool ran, but its result cannot be shown. ${messageOf(error)}`;

/** Repeats a call whose content is held, once a person has decided. */
export async function untilDecided<T>(
  requests: Requests,
  call: () => Promise<T>,
  verdictOf: (reply: T) => Redacted,
  options: WaitOptions = {},
): Promise<T> {
  const reply = await call();
  const { status, request_id } = verdictOf(reply);
  if (status !== 'held' || !request_id) return reply;
  const request = await requests.get(request_id);
  requests.announce(request);
  return (await requests.wait(request, options)).status === 'held' ? reply : call();
}

/** Redaction and fencing, by the policies of the session's run or adapter. */
export class Content {
  constructor(
    private readonly requests: Requests,
    private readonly scope: ContentOrigin,
  ) {}

  /** Content as it may pass this stage. */
  redact(stage: Stage, pieces: Pieces, options?: WaitOptions): Promise<Redacted> {
    return this.release('/v1/redact', { stage }, pieces, options);
  }

  /** A tool's arguments with values replaced. A policy that blocks or holds them acts on the call itself. */
  async redactArguments(data: JsonObject, options?: WaitOptions): Promise<JsonObject> {
    const about = { stage: 'before_tool', before_submit: true };
    return (await this.release('/v1/redact', about, { data }, options)).data as JsonObject;
  }

  /** Records that the session has read untrusted text, and returns it redacted, with each of `texts` fenced. */
  read(source: Source, pieces: Pieces, options?: WaitOptions): Promise<Redacted> {
    return this.release(
      '/v1/reads',
      { source: { ...source, ref: source.ref.slice(0, 2048) } },
      pieces,
      options,
    );
  }

  private async release(path: string, about: object, { texts = [], data }: Pieces, options?: WaitOptions) {
    // Tools cut their output at any offset, and the gateway refuses half a character.
    const body = { ...about, ...this.scope, texts: texts.map((text) => text.toWellFormed()), data };
    const post = () => this.requests.post<Redacted>(path, { body, signal: options?.signal });
    const verdict = await untilDecided(this.requests, post, (reply) => reply, options);
    if (verdict.status !== 'released') throw new WithheldError(verdict);
    return verdict;
  }
}
