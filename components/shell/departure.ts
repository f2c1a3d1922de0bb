import { useEffect, useState } from 'react';

const listeners = new Set<(path: string) => void>();

/** Called as any navigation starts, whether a key, a link or the Back button began it. */
export function announceDeparture(url: string): void {
  for (const listener of listeners) listener(new URL(url, window.location.href).pathname);
}

/** True while the page at `path` is still on screen, though the person has asked for another. */
export function useIsLeaving(path: string): boolean {
  const [destination, setDestination] = useState(path);
  useEffect(() => {
    listeners.add(setDestination);
    return () => void listeners.delete(setDestination);
  }, []);
  return destination !== path;
}
