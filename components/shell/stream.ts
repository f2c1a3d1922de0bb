import { EventSource } from 'eventsource';
import { fetchInTenant } from '@/components/api';
import type { Status } from '@/lib/core/vocabulary';

export interface RequestEvent {
  id: string;
  status: Status;
}

interface Listener {
  onRequest: (event: RequestEvent) => void;
  /** An agent was paused or resumed, or its mode was set. */
  onAgent: () => void;
  /** Events may have been missed. */
  onReset: () => void;
  onConnection: (connected: boolean) => void;
}

const RETRY_MS = 2000;

function stream(listener: Listener, signal: AbortSignal, failures = 0) {
  if (signal.aborted) return;
  // The browser's own EventSource cannot send a header.
  const source = new EventSource('/v1/events', { fetch: fetchInTenant });
  const close = () => source.close();
  let failed = failures;
  signal.addEventListener('abort', close);
  source.addEventListener('open', () => {
    failed = 0;
    listener.onConnection(true);
    listener.onReset();
  });
  source.addEventListener('reset', listener.onReset);
  source.addEventListener('agent', listener.onAgent);
  source.addEventListener('request', ({ data }) => listener.onRequest(JSON.parse(data)));
  // A browser gives up for good on a reply that is not a stream, such as a proxy's 502, so retrying is ours to do.
  source.addEventListener('error', () => {
    close();
    signal.removeEventListener('abort', close);
    if (failed === 1) {
      listener.onConnection(false);
      listener.onReset();
    }
    setTimeout(() => stream(listener, signal, failed + 1), failed === 0 ? 250 : RETRY_MS);
  });
}

/**
 * Listens to the server's events until stopped. A browser allows six connections to a host, so of a tenant's
 * hidden tabs only one listens; the others catch up when they are shown.
 */
export function listen(tenantId: string, listener: Listener): () => void {
  let current = new AbortController();
  function restart() {
    current.abort();
    current = new AbortController();
    const { signal } = current;
    if (!document.hidden) return stream(listener, signal);
    navigator.locks
      ?.request(`doorward-events-${tenantId}`, { signal }, async () => {
        stream(listener, signal);
        if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
      })
      .catch(() => {});
  }
  restart();
  document.addEventListener('visibilitychange', restart);
  return () => {
    current.abort();
    document.removeEventListener('visibilitychange', restart);
  };
}
