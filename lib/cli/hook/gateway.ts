import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { MAX_BODY_BYTES } from '@/lib/core/limits';
import { retrying } from '@/lib/core/retry';
import { STATUSES } from '@/lib/core/vocabulary';
import type { GateRequest } from '@/lib/wire/request';
import { codeOf } from '../errors';
import type { OutageNote } from './outage';
import { overHttp, overLoopback, type Reply, type Transport } from './transport';

const REPLY_MS = 5_000;
/** A verdict may wait for a sensor and a reviewer. */
const VERDICT_MS = 120_000;
/** How often a call that waits for a verdict asks whether the server can still give one. */
const HEALTH_EVERY_MS = 2_000;
const HEALTH_MS = 4_000;
/** An outage that took this long to show is remembered, and then gets only this long to show that it is over. */
const BRIEF_MS = 500;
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

/** Whatever is neither an answer nor a refusal: silence, a 5xx, or a reply that cannot be read. */
export const isOutage = (error: unknown): error is GatewayError =>
  isGatewayError(error) && (error.status < 400 || error.status >= 500);

export interface Server {
  url: string;
  token?: string;
  outage?: OutageNote;
}

interface CallOptions {
  body?: unknown;
  idempotencyKey?: string;
  timeoutMs?: number;
  /** Waits long for the reply, as long as the server shows that it is healthy. */
  patient?: boolean;
  /** Calls even in a remembered outage. */
  insistent?: boolean;
}

type Call = [connection: Server, method: 'GET' | 'POST', path: string, options?: CallOptions];

async function isHealthy({ url }: Server, timeoutMs: number): Promise<boolean> {
  const isUp = (error: unknown) => isGatewayError(error) && error.status > 0 && error.status < 500;
  return reach({ url }, 'GET', '/health', { timeoutMs }).then(() => true, isUp);
}

/** One JSON call. Of the hooks that meet a silent server, only the first waits for it. */
export async function callGateway<T>(...call: Call): Promise<T> {
  const [server, , , options] = call;
  const outage = options?.insistent ? undefined : server.outage;
  if (outage?.isRecent()) {
    if (!(await isHealthy(server, BRIEF_MS)))
      throw new GatewayError(0, 'outage', `Doorward at ${server.url} cannot be reached (still no answer).`);
    outage.clear();
  }
  const started = Date.now();
  return reach<T>(...call).catch((error) => {
    if (isOutage(error) && Date.now() - started > BRIEF_MS) outage?.write();
    throw error;
  });
}

/** Where `localhost` is not at its usual address, the name is resolved after all. */
async function reach<T>(...call: Call): Promise<T> {
  if (!/^http:\/\/(?:localhost|127\.0\.0\.1)(?:[:/]|$)/.test(call[0].url)) return exchange(call, overHttp);
  return exchange<T>(call, overLoopback).catch((error) => {
    if (error.code === 'ECONNREFUSED') return exchange<T>(call, overHttp);
    throw error;
  });
}

export function assertWithinLimit(body: string): void {
  if (Buffer.byteLength(body) > MAX_BODY_BYTES)
    throw new GatewayError(413, 'too_large', `The call is over the limit of ${MAX_BODY_BYTES} bytes.`);
}

async function exchange<T>(
  [connection, method, path, { body, idempotencyKey, timeoutMs = REPLY_MS, patient } = {}]: Call,
  send: Transport,
): Promise<T> {
  const payload = body === undefined ? undefined : JSON.stringify(body);
  // A proxy may hang up on too large a body, and that would pass for an outage.
  assertWithinLimit(payload ?? '');
  const url = new URL(connection.url + path);
  const headers = {
    ...(connection.token && { authorization: `Bearer ${connection.token}` }),
    ...(payload && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(payload) }),
    ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
  };

  let timers: NodeJS.Timeout[] = [];
  const reply = await new Promise<Reply>((resolve, reject) => {
    const outgoing = send({ url, method, headers, payload }, resolve, (error) => {
      const why = codeOf(error) ?? messageOf(error);
      reject(new GatewayError(0, why, `Doorward at ${connection.url} cannot be reached (${why}).`));
    });
    const giveUp = () => outgoing.destroy(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' }));
    const probe = async () => (await isHealthy(connection, HEALTH_MS)) || giveUp();
    timers = patient
      ? [setInterval(probe, HEALTH_EVERY_MS), setTimeout(giveUp, VERDICT_MS)]
      : [setTimeout(giveUp, timeoutMs)];
  }).finally(() => timers.forEach(clearTimeout));
  return bodyOf(connection.url, reply) as T;
}

/** JSON that is not a request is as unreadable as any other reply from something that is not Doorward. */
export async function callForRequest(...call: Call): Promise<GateRequest> {
  const request = await callGateway<GateRequest>(...call);
  if (STATUSES.includes(request.status)) return request;
  throw new GatewayError(200, 'bad_reply', `${call[0].url} replied with no verdict.`);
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

export const isAwayOrBusy = (error: unknown): error is GatewayError =>
  isGatewayError(error) && (error.status === 429 || isOutage(error));

/** Repeats a call while the server is away or busy. Undefined if the deadline comes first. */
export const persistently = <T>(until: number, call: () => Promise<T>): Promise<T | undefined> =>
  retrying(call, { on: isAwayOrBusy, until }).catch((error) => {
    if (isAwayOrBusy(error)) return undefined;
    throw error;
  });
