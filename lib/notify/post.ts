import { isProblem } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { retryAfterSeconds } from '@/lib/net/outgoing';
import { safeFetch } from '@/lib/net/safe-fetch';

/** Shorter than a task's lease, so that no second attempt starts while one is under way. */
const TIMEOUT_SECONDS = 15;

export interface Attempt {
  status: number | null;
  /** Null on success. In our own words: neither the address nor the reply is kept. */
  error: string | null;
  /** The seconds that the receiver asked us to wait before another attempt. */
  retryAfter?: number;
}

function whyUnreached(error: unknown): string {
  if (isProblem(error)) return error.message;
  if (isRecord(error) && error.name === 'TimeoutError') return `No answer within ${TIMEOUT_SECONDS} seconds.`;
  const code = isRecord(error) && isRecord(error.cause) ? error.cause.code : undefined;
  return `The receiver could not be reached${typeof code === 'string' ? ` (${code})` : ''}.`;
}

/** One POST to an address that a tenant entered. It never throws. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string | Uint8Array,
): Promise<Attempt> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    const response = await safeFetch(url, {
      method: 'POST',
      headers: { 'user-agent': 'Doorward', ...headers },
      body,
      signal,
    });
    await response.body?.cancel().catch(() => undefined);
    const { ok, status } = response;
    const note = status >= 300 && status < 400 ? ', and redirects are not followed' : '';
    const error = ok ? null : `The receiver answered ${status}${note}.`;
    return { status, error, retryAfter: retryAfterSeconds(response.headers) };
  } catch (error) {
    return { status: null, error: whyUnreached(error) };
  }
}
