'use client';

import { ArrowUp } from 'lucide-react';
import { type ComponentProps, useEffect, useState } from 'react';
import { Button, Kbd, useShortcut } from '@/components/ui';

const AFTER_TOUCH_MS = 10_000;
/** This near a list's end, the keys fetch its next page. */
const ROWS_AHEAD = 10;

type Aim = 'pointer' | 'finger' | 'selection';

/**
 * Keeps rows still under a person who is aiming at them: while the pointer, a finger or the keyboard is on the
 * list, or it is pinned for selecting, arrivals wait behind a pill. Otherwise they join at once.
 */
export function useSteadyList<T extends { id: string }>(items: T[] = []) {
  const [aim, setAim] = useState<{ known: Set<string>; by: Aim } | null>(null);
  useEffect(() => {
    if (aim?.by !== 'finger') return;
    const timer = setTimeout(() => setAim(null), AFTER_TOUCH_MS);
    return () => clearTimeout(timer);
  }, [aim]);

  // The newest come first, so the arrivals are whatever precedes the first row that was already there.
  const firstKnown = aim ? items.findIndex(({ id }) => aim.known.has(id)) : 0;
  const arrivals = firstKnown < 0 && aim?.by === 'selection' ? items.length : Math.max(0, firstKnown);
  const rows = items.slice(arrivals);
  const aimBy = (by?: Aim) => setAim(by ? { known: new Set(rows.map(({ id }) => id)), by } : null);
  const pin = (on: boolean) => aimBy(on ? 'selection' : undefined);
  const hold = (by?: Aim) => aim?.by !== 'selection' && aimBy(by);
  const release = () => hold();
  const watch: ComponentProps<'ul'> = {
    onPointerEnter: ({ pointerType }) => hold(pointerType === 'touch' ? 'finger' : 'pointer'),
    onPointerLeave: ({ pointerType }) => pointerType !== 'touch' && release(),
    onFocus: ({ target }) => target.matches(':focus-visible') && hold('pointer'),
    onBlur: ({ currentTarget, relatedTarget }) =>
      !currentTarget.contains(relatedTarget) && !currentTarget.matches(':hover') && release(),
  };
  const showArrivals = () => setAim(aim && { ...aim, known: new Set(items.map(({ id }) => id)) });
  return { rows, watch, arrivals, showArrivals, pin };
}

export function ArrivalsPill({ arrivals, showArrivals }: { arrivals: number; showArrivals: () => void }) {
  useShortcut('n', showArrivals, { enabled: arrivals > 0 });
  return (
    <div
      aria-live="polite"
      className="pointer-events-none absolute inset-x-0 -top-5 z-20 flex justify-center"
    >
      {arrivals > 0 && (
        <Button
          variant="primary"
          size="sm"
          icon={ArrowUp}
          className="pointer-events-auto rounded-full! px-3"
          onClick={showArrivals}
        >
          {arrivals} new <Kbd>N</Kbd>
        </Button>
      )}
    </div>
  );
}

/** `j` and `k` move the focus through the page's rows, so the selection stays with its request and Enter opens it. */
export function useRowKeys(list?: {
  hasNextPage: boolean;
  isFetching: boolean;
  fetchNextPage: () => unknown;
}) {
  function move(step: number) {
    const links = [...document.querySelectorAll<HTMLElement>('main .row-link')];
    const at = links.findIndex((link) => link.closest('li')?.contains(document.activeElement));
    const next = links[at < 0 ? 0 : at + step];
    const left = links[at]?.closest('ul')?.querySelectorAll('li:focus-within ~ li').length;
    if (left !== undefined && left < ROWS_AHEAD && list?.hasNextPage && !list.isFetching)
      list.fetchNextPage();
    next?.focus({ preventScroll: true });
    next?.closest('li')?.scrollIntoView({ block: 'nearest' });
  }
  useShortcut('j', () => move(1), { repeat: true });
  useShortcut('k', () => move(-1), { repeat: true });
}
