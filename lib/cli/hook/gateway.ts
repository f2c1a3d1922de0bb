import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { MAX_BODY_BYTES } from '@/lib/core/limits';
import { retrying } from '@/lib/core/retry';
import { codeOf } from '../errors';
import { overHttp, overLoopback, type Reply, type Transport } from './transport';

const REPLY_MS = 5_000;
/** A verdict may wait for a sensor and a reviewer. */
const VERDICT_MS = 120_000;
const RATE_LIMIT_PATIENCE_MS = 15_000;

/** A refusal by the server or, with status 0, a call that got no reply. */
export class GatewayError extends Error {
  override readonly name = 'GatewayError';

  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly retryAfterMs?: number,
  ) {
    super(detail);
  }
}

/** By name, because the hook's lazily loaded parts have their own copy of the class. */
export const isGatewayError = (error: unknown): error is GatewayError =>
  error instanceof Error && error.name === 'GatewayError';

export const isAway = (error: unknown): error is GatewayError =>
  isGatewayError(error) && [0, 502, 503, 504].includes(error.status);

interface CallOptions {
  body?: unknown;
  idempotencyKey?: string;
  timeoutMs?: number;
  /** Waits long for the reply, as long as the server shows that it is alive. */
  patient?: boolean;
}

type Call = [
  connection: { url: string; token?: string },
  method: 'GET' | 'POST',
  path: string,
  options?: CallOptions,
];

/** One JSON call. Where `localhost` is not at its usual address, the name is resolved after all. */
export async function callGateway<T>(...call: Call): Promise<T> {
  if (!/^http:\/\/(?:localhost|127\.0\.0\.1)(?:[:/]|$)/.test(call[0].url)) return exchange(call, overHttp);
  return exchange<T>(call, overLoopback).catch((error) => {
    if (error.code === 'ECONNREFUSED') return exchange<T>(call, overHttp);
    throw error;
  });
}

async function exchange<T>(
  [connection, method, path, { body, idempotencyKey, timeoutMs = REPLY_MS, patient } = {}]: Call,
  send: Transport,
): Promise<T> {
  const payload = body === undefined ? undefined : JSON.stringify(body);
  const size = Buffer.byteLength(payload ?? '');
  // A proxy may hang up on such a body, and that would pass for an outage.
  if (size > MAX_BODY_BYTES)
    throw new GatewayError(413, 'too_large', `The call is over the limit of ${MAX_BODY_BYTES} bytes.`);
  const url = new URL(connection.url + path);
  const headers = {
    ...(connection.token && { authorization: `Bearer ${connection.token}` }),
    ...(payload && { 'content-type': 'application/json', 'content-length': size }),
    ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
  };

  let timers: NodeJS.Timeout[] = [];
  const reply = await new Promise<Reply>((resolve, reject) => {
    const outgoing = send({ url, method, headers, payload }, resolve, (error) => {
      const why = codeOf(error) ?? messageOf(error);
      reject(new GatewayError(0, why, `Doorward at ${connection.url} cannot be reached (${why}).`));
    });
    const giveUp = () => outgoing.destroy(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' }));
    const probe = () => callGateway(connection, 'GET', '/livez').catch((error) => isAway(error) && giveUp());
    timers = patient
      ? [setTimeout(probe, timeoutMs / 2), setTimeout(giveUp, VERDICT_MS)]
      : [setTimeout(giveUp, timeoutMs)];
  }).finally(() => timers.forEach(clearTimeout));
  return bodyOf(connection.url, reply) as T;
}

function bodyOf(url: string, { status, retryAfter, text }: Reply): unknown {
  let parsed: unknown;
  try {
    parsed = text ? JSON.parse(text) : {};
  } catch {
    parsed = undefined;
  }
  if (status >= 200 && status < 300) {
    if (parsed !== undefined && parsed !== null) return parsed;
    throw new GatewayError(status, 'bad_reply', `${url} did not reply with JSON. Is it Doorward?`);
  }
  const { code, detail } = isRecord(parsed) ? parsed : {};
  throw new GatewayError(
    status,
    typeof code === 'string' ? code : 'bad_reply',
    typeof detail === 'string' ? detail : `${url} replied with HTTP ${status}.`,
    Number(retryAfter) * 1000 || undefined,
  );
}

/** Repeats a call that the rate limit refused, for a short while. */
export function withinRateLimit<T>(call: () => Promise<T>): Promise<T> {
  const until = Date.now() + RATE_LIMIT_PATIENCE_MS;
  const liftsInTime = (error: unknown): error is GatewayError =>
    isGatewayError(error) && error.status === 429 && Date.now() + (error.retryAfterMs ?? 0) <= until;
  return retrying(call, { on: liftsInTime, until });
}

const isAwayOrBusy = (error: unknown): error is GatewayError =>
  isGatewayError(error) && ([429, 500].includes(error.status) || isAway(error));

/** Repeats a call while the server is away or busy. Undefined if the deadline comes first. */
export const persistently = <T>(until: number, call: () => Promise<T>): Promise<T | undefined> =>
  retrying(call, { on: isAwayOrBusy, until }).catch((error) => {
    if (isAwayOrBusy(error)) return undefined;
    throw error;
  });
