import { z } from 'zod';
import { isProblem } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { maskText } from '@/lib/masking';
import { fetchOutside, retryAfterSeconds } from '@/lib/net/outgoing';
import { safeFetch } from '@/lib/net/safe-fetch';

/** Where a model lives. Only an address from the server's environment can carry a key. */
export type Endpoint =
  { chosenBy: 'server'; url: string; key?: string } | { chosenBy: 'tenant'; url: string };

/** Why a model gave no usable answer, in words that are safe to store and show: never its answer, never a key. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
}

export const failureOf = (error: unknown): string =>
  error instanceof Error && error.name === 'ModelError' ? error.message : 'the call failed';

const keyOf = (endpoint: Endpoint) => (endpoint.chosenBy === 'server' ? endpoint.key : undefined);
const bare = (url: string) => url.replace(/\/$/, '');

/** The server's own endpoint, unless a tenant's policy names another, which then gets no key. */
export function endpointFor(server: { url: string; key?: string }, tenantUrl?: string): Endpoint {
  return tenantUrl === undefined || bare(tenantUrl) === bare(server.url)
    ? { chosenBy: 'server', url: server.url, key: server.key || undefined }
    : { chosenBy: 'tenant', url: tenantUrl };
}

const LONGEST_REPLY = 2 * 1024 * 1024;
const LONGEST_COMPLAINT = 200;

async function readWhole(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = response.body?.getReader();
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    size += part.value.length;
    if (size > LONGEST_REPLY) {
      await reader?.cancel();
      throw new ModelError('its reply is over 2 MiB');
    }
    chunks.push(part.value);
  }
  return Buffer.concat(chunks).toString('utf8');
}

/** A provider's own account of a failure, fit to store and show. Some quote a wrong key, whole or starred. */
export function complaintOf(message: string, key?: string): string {
  const keyless = key ? message.replaceAll(key, '***') : message;
  const words = maskText(keyless)
    .split(/[\s\p{Cc}]+/u)
    .map((word) => (word.includes('***') ? '***' : word));
  return words.join(' ').trim().slice(0, LONGEST_COMPLAINT).replace(/\.$/, '').toWellFormed();
}

const complaintSchema = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
]);

/** Both makers' SDKs throw the HTTP `status`, with the body or its `error` member as `error`. */
function asModelError(error: unknown, key?: string): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof SyntaxError) return new ModelError('its reply is not JSON');
  if (isProblem(error)) return new ModelError(error.message.replace(/\.$/, ''));
  if (!isRecord(error) || typeof error.status !== 'number') return new ModelError('it cannot be reached');
  const complaint = complaintSchema.safeParse(error.error).data;
  return new ModelError(
    `it answered HTTP ${error.status}${complaint ? ` (${complaintOf(complaint, key)})` : ''}`,
  );
}

/** An SDK fills in keys and headers from the server's environment. A tenant's endpoint gets only these. */
const NEUTRAL_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];
const KEY_HEADERS = ['authorization', 'x-api-key', 'api-key'];

function headersFor(endpoint: Endpoint, offered: HeadersInit | undefined): Record<string, string> {
  const goes = (name: string) =>
    endpoint.chosenBy === 'tenant'
      ? NEUTRAL_HEADERS.includes(name)
      : endpoint.key !== undefined || !KEY_HEADERS.includes(name);
  return Object.fromEntries([...new Headers(offered)].filter(([name]) => goes(name)));
}

export interface Patience {
  /** For all attempts together. */
  timeoutSeconds: number;
  signal?: AbortSignal;
}

/** The options that both SDKs' clients take. */
export interface Line {
  baseURL: string;
  defaultQuery: Record<string, string>;
  apiKey: string;
  timeout: number;
  logLevel: 'off';
  fetch: (url: string | URL | Request, init?: RequestInit) => Promise<Response>;
}

/**
 * Gives `call` a line to the endpoint, whose address may already end in `path`. The line follows no redirect and
 * bounds each reply. This throws only `ModelError`.
 */
export async function callModel<T>(
  endpoint: Endpoint,
  path: string,
  { timeoutSeconds, signal: outer }: Patience,
  call: (line: Line, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const timeout = Math.ceil(timeoutSeconds * 1000);
  const deadline = performance.now() + timeout;
  const stop = new AbortController();
  const signal = outer ? AbortSignal.any([stop.signal, outer]) : stop.signal;
  const timer = setTimeout(() => stop.abort(new ModelError(`it took over ${timeoutSeconds} s`)), timeout);
  // An SDK may sleep between attempts without watching the signal.
  const stopped = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );

  const fetch: Line['fetch'] = async (url, init) => {
    const send = endpoint.chosenBy === 'tenant' ? safeFetch : fetchOutside;
    const headers = headersFor(endpoint, init?.headers);
    try {
      const response = await send(new URL(String(url)), {
        method: 'POST',
        headers,
        body: String(init?.body),
        signal,
      });
      const reply = new Response((await readWhole(response)) || null, response);
      reply.headers.set('content-type', 'application/json');
      // The provider's error says more than the time-out that waiting would end in.
      if (performance.now() + retryAfterSeconds(reply.headers) * 1000 > deadline)
        reply.headers.set('x-should-retry', 'false');
      return reply;
    } catch (error) {
      // An SDK would take our own refusal for a lost connection, and try again.
      if (error instanceof ModelError || isProblem(error)) stop.abort(error);
      throw error;
    }
  };

  try {
    const { origin, pathname, searchParams } = new URL(endpoint.url);
    const base = bare(origin + pathname);
    const baseURL = base.endsWith(path) ? base.slice(0, -path.length) : base;
    const defaultQuery = Object.fromEntries(searchParams);
    // With no key at all, an SDK refuses to start, or looks for one on this machine.
    const apiKey = keyOf(endpoint) ?? 'none';
    return await Promise.race([
      stopped,
      call({ baseURL, defaultQuery, apiKey, timeout, logLevel: 'off', fetch }, signal),
    ]);
  } catch (error) {
    throw asModelError(signal.aborted ? signal.reason : error, keyOf(endpoint));
  } finally {
    clearTimeout(timer);
  }
}

/** One JSON call, to a model whose maker has no SDK. */
export function postJson(
  endpoint: Endpoint,
  path: string,
  body: unknown,
  patience: Patience,
): Promise<unknown> {
  return callModel(endpoint, path, patience, async ({ baseURL, defaultQuery, apiKey, fetch }) => {
    const url = new URL(baseURL + path);
    url.search = String(new URLSearchParams(defaultQuery));
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${apiKey}` };
    const response = await fetch(url, { headers, body: JSON.stringify(body) });
    if (!response.ok) throw new ModelError(`it answered HTTP ${response.status}`);
    return response.json();
  });
}
