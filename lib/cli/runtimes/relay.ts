import type { RequestOptions } from '@modelcontextprotocol/client';
import type { ServerContext } from '@modelcontextprotocol/server';
import { maskText } from '@/lib/masking';

/** The client sets the real limit, and its cancellation is passed on. */
const UPSTREAM_TIMEOUT_MS = 24 * 3_600_000;

export type Relay = RequestOptions & { signal: AbortSignal };

/** Options for a call upstream that carry the client's cancellation there, and the server's progress back. */
export function relayFor({ mcpReq }: ServerContext): Relay {
  const relay = { signal: mcpReq.signal, timeout: UPSTREAM_TIMEOUT_MS };
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return relay;
  return {
    ...relay,
    onprogress({ progress, total, message }) {
      const params = { progressToken, progress, total, message: message && maskText(message) };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
    },
  };
}

/** `_meta` less the protocol's own keys, which describe one connection and not the next. */
export function ownMeta(meta: object = {}): Record<string, unknown> | undefined {
  const own = Object.entries(meta).filter(
    ([key]) => !/^(progressToken$|io\.modelcontextprotocol\/)/.test(key),
  );
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}
