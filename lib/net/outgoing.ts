import { getProxyForUrl } from 'proxy-from-env';
import { Agent, ProxyAgent, fetch as undiciFetch } from 'undici';
import { isLoopback } from '@/lib/runtime/settings';

export interface OutgoingInit {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

/** The HTTP proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` choose. Its loopback would not be ours. */
export function proxyFor(url: URL): string | undefined {
  const proxy = isLoopback(url.hostname) ? '' : getProxyForUrl(url.href);
  return /^https?:/i.test(proxy) ? proxy : undefined;
}

/**
 * One call from the server to the outside, through the proxy if there is one. It follows no redirect. For an
 * address that a tenant entered, use `safeFetch`.
 */
export async function fetchOutside(url: URL, init: OutgoingInit, direct?: Agent.Options): Promise<Response> {
  const proxy = proxyFor(url);
  const dispatcher = proxy ? new ProxyAgent(proxy) : new Agent(direct);
  try {
    return (await undiciFetch(url, { ...init, dispatcher, redirect: 'manual' })) as unknown as Response;
  } finally {
    // Waits for the body to be read, in the background.
    dispatcher.close().catch(() => undefined);
  }
}

const LONGEST_WAIT_SECONDS = 86_400;

/** The wait that a reply asks for, as seconds or as a date, up to a day. Zero if it asks for none. */
export function retryAfterSeconds(headers: Headers): number {
  const text = headers.get('retry-after') ?? '';
  const seconds = /^[\d.]+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  return seconds > 0 ? Math.min(seconds, LONGEST_WAIT_SECONDS) : 0;
}
