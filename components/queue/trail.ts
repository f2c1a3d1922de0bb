'use client';

// The list that a request was opened from. It belongs to this tab, and outlives a reload.
import { usePathname } from 'next/navigation';
import { createContext, useMemo, useSyncExternalStore } from 'react';
import type { Params } from '@/components/api';
import { isRequestPage, pageNameAt } from '@/components/shell/places';

export interface Trail {
  /** The list's page, with its filters. */
  href: string;
  label: string;
  /** What the list asks of `/v1/requests`. */
  query?: Params;
  /** The requests opened from it. */
  ids: string[];
  /** How far down the window the first one's row was. */
  top: number;
}

/** Tells the rows inside it which list they are of. */
export const ListSource = createContext<{ query?: Params; label?: string }>({});

const KEY = 'doorward.trail';
const MOST_IDS = 200;

function read(): string | null {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function keep(trail: Trail) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(trail));
  } catch {
    // Without storage, every request leads back to the queue.
  }
}

function trailTo(pathname: string, stored: string | null): Trail | undefined {
  const trail: Trail | null = JSON.parse(stored ?? 'null');
  return trail?.ids.some((id) => pathname === `/requests/${id}`) ? trail : undefined;
}

/** It changes only as the page does, which renders again anyway. */
const never = () => () => {};

/** The trail to the request that is open, if it was opened from a list. */
export function useTrail(): Trail | undefined {
  const pathname = usePathname();
  const stored = useSyncExternalStore(never, read, () => null);
  return useMemo(() => trailTo(pathname, stored), [pathname, stored]);
}

/** Going from one request to another keeps the way back. */
export function extendTrail(id: string) {
  const trail = trailTo(window.location.pathname, read());
  if (trail) keep({ ...trail, ids: [...trail.ids.slice(-MOST_IDS), id] });
}

export function startTrail(
  link: HTMLElement,
  id: string,
  { query, label }: { query?: Params; label?: string },
) {
  const { pathname, search } = window.location;
  if (isRequestPage(pathname)) return extendTrail(id);
  const top = link.getBoundingClientRect().top;
  keep({ href: pathname + search, label: label ?? pageNameAt(pathname) ?? 'Back', query, ids: [id], top });
}

let awaited: { id: string; trail: Trail } | undefined;

/** Once its list is back on screen, this request's row takes the focus and the place where the person left. */
export function returnTo(trail: Trail, id: string) {
  awaited = { id, trail };
}

export const isReturningTo = (id: string) => awaited?.id === id;

export function resumeAt(link: HTMLElement | null, id: string) {
  if (!link || awaited?.id !== id || awaited.trail.href.split('?')[0] !== window.location.pathname) return;
  link.focus({ preventScroll: true });
  window.scrollBy(0, link.getBoundingClientRect().top - awaited.trail.top);
  awaited = undefined;
}
