'use client';

import clsx from 'clsx';
import { Menu } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { useState } from 'react';
import { useMe } from '@/components/api';
import { useTrail } from '@/components/queue/trail';
import { Dialog, tabClass, tabListClass } from '@/components/ui';
import { isAt, placesFor } from './places';

function WaitingCount({ count, className }: { count: number; className?: string }) {
  if (count === 0) return null;
  return (
    <span
      className={clsx(
        'flex h-4.5 min-w-4.5 items-center justify-center rounded-full bg-lamp px-1.5 font-semibold text-[11px] text-black tabular-nums',
        className,
      )}
    >
      {count > 999 ? '999+' : count}
      <span className="sr-only"> waiting</span>
    </span>
  );
}

/** While a request is open, the current entry is the one that it was opened from. */
function usePlaces() {
  const pathname = usePathname();
  const here = useTrail()?.href.split('?')[0] ?? pathname;
  return placesFor(useMe()).map((place) => ({ ...place, isCurrent: isAt(here, place) }));
}

export function Navigation({ waiting, onNavigate }: { waiting: number; onNavigate?: () => void }) {
  return (
    <nav aria-label="Main">
      <ul className="grid gap-px">
        {usePlaces().map(({ href, label, icon: Icon, isCurrent }) => (
          <li key={href}>
            <Link
              href={href}
              prefetch={false}
              onClick={onNavigate}
              aria-current={isCurrent ? 'page' : undefined}
              className="flex h-8 items-center gap-2.5 rounded-md px-2 font-medium text-muted text-sm -outline-offset-2 transition-colors hover:bg-selected/60 hover:text-fg aria-[current]:bg-selected aria-[current]:text-fg max-md:h-11 max-md:text-base"
            >
              <Icon aria-hidden className="size-4 shrink-0 opacity-80" strokeWidth={1.75} />
              {label}
              {href === '/queue' && <WaitingCount count={waiting} className="ml-auto" />}
            </Link>
          </li>
        ))}
      </ul>
    </nav>
  );
}

const showTab = (tab: HTMLElement | null) => {
  tab?.parentElement?.scrollTo({ left: tab.offsetLeft - tab.parentElement.clientWidth / 3 });
};

/** The pages of the current entry, where it has several. */
export function PageTabs() {
  const pathname = usePathname();
  const place = placesFor(useMe()).find(({ pages }) => pages.some(({ href }) => href === pathname));
  if (!place || place.pages.length < 2) return null;
  return (
    <div className="shadow-[inset_0_-1px_var(--line)]">
      <nav
        aria-label="Pages"
        className={`${tabListClass} relative mx-auto max-w-5xl px-4 md:px-8 md:pt-3 [main:has([data-wide])_&]:max-w-[100rem]`}
      >
        {place.pages.map(({ href, label }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            ref={pathname === href ? showTab : undefined}
            aria-current={pathname === href ? 'page' : undefined}
            className={tabClass}
          >
            {label}
          </Link>
        ))}
      </nav>
    </div>
  );
}

const TAB =
  'relative flex h-14 flex-col items-center justify-center gap-0.5 font-medium text-[11px] text-subtle -outline-offset-4 aria-[current]:text-fg';

export function TabBar({ waiting }: { waiting: number }) {
  const tabs = usePlaces().filter(({ isPhoneTab }) => isPhoneTab);
  const [more, setMore] = useState(false);
  return (
    <nav
      aria-label="Tabs"
      className="fixed inset-x-0 bottom-0 z-30 grid h-(--tab-bar) auto-cols-fr grid-flow-col border-t bg-surface md:hidden"
    >
      {tabs.map(({ href, label, icon: Icon, isCurrent }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={isCurrent ? 'page' : undefined}
          className={TAB}
        >
          <Icon aria-hidden className="size-5" strokeWidth={isCurrent ? 2.25 : 1.75} />
          {label}
          {href === '/queue' && <WaitingCount count={waiting} className="absolute top-1 left-1/2 ml-1" />}
        </Link>
      ))}
      <Dialog
        title="All pages"
        open={more}
        onOpenChange={setMore}
        trigger={
          <button
            type="button"
            aria-current={tabs.some(({ isCurrent }) => isCurrent) ? undefined : true}
            className={TAB}
          >
            <Menu aria-hidden className="size-5" strokeWidth={1.75} />
            More
          </button>
        }
      >
        <Navigation waiting={waiting} onNavigate={() => setMore(false)} />
      </Dialog>
    </nav>
  );
}
