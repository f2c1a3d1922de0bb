import { useCallback, useRef, useSyncExternalStore } from 'react';

const listeners = new Set<(path: string) => void>();

/** Called as any navigation starts, whether a key, a link or the Back button began it. */
export function announceDeparture(url: string): void {
  for (const listener of listeners) listener(new URL(url, window.location.href).pathname);
}

/**
 * True while the page at `path` is still on screen, though the person has asked for another. It is a store and not
 * state, because state set during a navigation shows only when the navigation ends.
 */
export function useIsLeaving(path: string): boolean {
  const destination = useRef(path);
  const subscribe = useCallback((notify: () => void) => {
    const listener = (next: string) => {
      destination.current = next;
      notify();
    };
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
  return useSyncExternalStore(
    subscribe,
    () => destination.current !== path,
    () => false,
  );
}
