'use client';

import { type Query, type QueryClient, useQuery, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { createContext, use, useEffect, useState, useSyncExternalStore } from 'react';
import { holdNotifier } from './hold-notifier';
import { listen } from './stream';

const REFRESH_GAP_MS = 500;
const PROBE_GAP_MS = 3000;
const ABOUT_AGENTS = /^\/v1\/(me|agents)(\/|$)/;
const LIVE = { predicate: (query: Query) => query.meta?.live === true };

/** Refetches the live queries, at a pace that a busy agent cannot raise. */
function refresher(client: QueryClient) {
  let due = false;
  let running = false;
  return async () => {
    due = true;
    if (running) return;
    running = true;
    while (due) {
      // A fetch that is already under way may have read the state before the change.
      due = client.isFetching(LIVE) > 0;
      await client.invalidateQueries(LIVE, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, REFRESH_GAP_MS));
    }
    running = false;
  };
}

function onNetworkChange(notify: () => void) {
  window.addEventListener('online', notify);
  window.addEventListener('offline', notify);
  return () => {
    window.removeEventListener('online', notify);
    window.removeEventListener('offline', notify);
  };
}

/** The browser's "offline" is only a doubt: a server on this machine still answers with the Wi-Fi off. */
function useServerIsAway(streaming: boolean): boolean {
  const online = useSyncExternalStore(
    onNetworkChange,
    () => navigator.onLine,
    () => true,
  );
  const inDoubt = !online || !streaming;
  const { data: answers } = useQuery({
    queryKey: ['server-answers', inDoubt],
    queryFn: () =>
      fetch('/livez', { cache: 'no-store' }).then(
        ({ ok }) => ok,
        () => false,
      ),
    enabled: inDoubt,
    refetchInterval: PROBE_GAP_MS,
    gcTime: 0,
  });
  return answers === false;
}

/** `lost`: the server answers, but its events do not arrive. `offline`: it does not answer. */
export type Connection = 'live' | 'lost' | 'offline';

/** Keeps the page's data current, and announces new holds. */
export function useLiveUpdates(tenantId: string, mine: boolean): Connection {
  const client = useQueryClient();
  const router = useRouter();
  const [connected, setConnected] = useState(true);
  const away = useServerIsAway(connected);
  useEffect(() => {
    const refresh = refresher(client);
    const notify = holdNotifier(router.push, mine);
    return listen(tenantId, {
      onReset: refresh,
      onAgent: () =>
        client.invalidateQueries({ predicate: ({ queryKey }) => ABOUT_AGENTS.test(String(queryKey[0])) }),
      onConnection: setConnected,
      onRequest(event) {
        void refresh();
        notify(event);
      },
    });
  }, [client, router, tenantId, mine]);
  if (away) return 'offline';
  return connected ? 'live' : 'lost';
}

export const ConnectionContext = createContext<Connection>('live');

export const useConnection = () => use(ConnectionContext);
