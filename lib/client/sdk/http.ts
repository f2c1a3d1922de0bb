export const DEFAULT_URL = 'http://127.0.0.1:8787';
const DEFAULT_TIMEOUT_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Connection {
  /** The gateway's address. Default: `DOORWARD_URL`, else `http://127.0.0.1:8787`. */
  url?: string;
  /** A key. Default: `DOORWARD_TOKEN`. */
  token?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface CallOptions {
  /** Sent as JSON, unless it is a `Blob`. */
  body?: unknown;
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  idempotencyKey?: string;
  /** Default 30 s; 0 is no limit. With `send`, it ends when the headers arrive. */
  timeoutMs?: number;
  /** Aborting rejects with the signal's own reason. */
  signal?: AbortSignal;
}

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface Http {
  /** With no trailing slash. */
  readonly url: string;
  /** The reply's JSON, or undefined for an empty reply. Anything but 2xx throws a `DoorwardError`. */
  json<T>(method: Method, path: string, options?: CallOptions): Promise<T>;
  /** The 2xx response itself, for streams and text. */
  send(method: Method, path: string, options?: CallOptions): Promise<Response>;
}

/** A refusal by the gateway or, with status 0, a call that got no reply. */
export class DoorwardError extends Error {
  override readonly name = 'DoorwardError';

  constructor(
    readonly status: number,
    /** The gateway's stable code, or `gateway_away`, `bad_reply`, `bad_url` or `bad_token`. */
    readonly code: string,
    readonly detail: string,
    /** The whole error body. */
    readonly body: Record<string, unknown> = {},
    readonly retryAfterMs?: number,
  ) {
    super(detail);
  }

  /** The gateway or its database cannot be reached: the same call may work later. */
  get away(): boolean {
    return this.code === 'gateway_away' || this.status === 503;
  }
}

/** The same call may work later. */
export const isAwayOrBusy = (error: unknown): error is DoorwardError =>
  error instanceof DoorwardError && (error.away || error.status === 429);

const setting = (name: string) => (typeof process === 'undefined' ? '' : process.env[name]) || undefined;

export function createHttp(connection: Connection = {}): Http {
  const url = baseUrl(connection.url ?? setting('DOORWARD_URL') ?? DEFAULT_URL);
  const token = (connection.token ?? setting('DOORWARD_TOKEN'))?.trim();
  // Checked here because fetch would quote the key in its own error.
  if (token && /[^ -~]/.test(token)) {
    throw new DoorwardError(0, 'bad_token', 'The Doorward key holds characters that no key has.');
  }

  async function exchange<T>(
    method: Method,
    path: string,
    options: CallOptions,
    read: (response: Response) => T | Promise<T>,
  ): Promise<T> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
    const headers = new Headers(options.headers);
    if (token) headers.set('authorization', `Bearer ${token}`);
    if (options.idempotencyKey) headers.set('idempotency-key', options.idempotencyKey);
    const body = options.body instanceof Blob ? options.body : JSON.stringify(options.body);
    if (typeof body === 'string') headers.set('content-type', 'application/json');
    const limit = new AbortController();
    // Not `AbortSignal.timeout`, whose timer lets the process end silently while a dead call is pending.
    const timer =
      timeoutMs > 0 ? setTimeout(() => limit.abort(), Math.min(timeoutMs, LONGEST_TIMER_MS)) : undefined;
    try {
      const response = await (connection.fetch ?? fetch)(url + path + queryString(options.query), {
        method,
        headers,
        body,
        // A followed redirect would turn a POST into a GET, and its reply would pass for ours.
        redirect: 'manual',
        signal: signal ? AbortSignal.any([signal, limit.signal]) : limit.signal,
      });
      if (!response.ok) throw await refusal(url, response);
      return await read(response);
    } catch (error) {
      if (error instanceof DoorwardError) throw error;
      signal?.throwIfAborted();
      const why = limit.signal.aborted ? `no reply within ${timeoutMs / 1000} s` : causeOf(error);
      throw away(url, 0, why);
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    url,
    send: (method, path, options = {}) => exchange(method, path, options, (response) => response),
    json: <T>(method: Method, path: string, options: CallOptions = {}) =>
      exchange(method, path, options, async (response) => {
        const text = await response.text();
        try {
          return (text ? JSON.parse(text) : undefined) as T;
        } catch {
          throw new DoorwardError(
            response.status,
            'bad_reply',
            `${url} did not reply with JSON. Is it Doorward?`,
          );
        }
      }),
  };
}

function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    const detail = `Doorward's address must be an http or https URL with no password, such as ${DEFAULT_URL}.`;
    throw new DoorwardError(0, 'bad_url', detail);
  }
  return url.origin + url.pathname.replace(/\/$/, '');
}

function queryString(query: CallOptions['query'] = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length ? `?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}` : '';
}

function causeOf(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  if (!(cause instanceof Error)) return String(cause);
  return 'code' in cause && typeof cause.code === 'string' ? cause.code : cause.message;
}

const away = (url: string, status: number, why: string) =>
  new DoorwardError(status, 'gateway_away', `Doorward at ${url} cannot be reached (${why}). Is it running?`);

async function refusal(url: string, response: Response): Promise<DoorwardError> {
  const { status, headers } = response;
  const parsed: unknown = await response.json().catch(() => undefined);
  const body = typeof parsed === 'object' && parsed !== null ? (parsed as Record<string, unknown>) : {};
  const firstText = (...keys: string[]) =>
    keys.map((key) => body[key]).find((each) => typeof each === 'string');
  const code = firstText('code', 'error');
  // With no code of ours, these come from a reverse proxy whose upstream is down.
  if (!code && status >= 502 && status <= 504) return away(url, status, `HTTP ${status}`);
  const location = headers.get('location');
  const fallback = location
    ? `${url} redirects to ${location}: use that address.`
    : `${url} replied ${status}.`;
  const retryAfter = Number(headers.get('retry-after'));
  const detail = firstText('detail', 'message', 'error') ?? fallback;
  return new DoorwardError(status, code ?? 'bad_reply', detail, body, retryAfter * 1000 || undefined);
}
