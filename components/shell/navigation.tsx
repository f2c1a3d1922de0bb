'use client';

import clsx from 'clsx';
import { Menu } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { useState } from 'react';
import { useMe } from '@/components/api';
import { Dialog } from '@/components/ui';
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

export function Navigation({ waiting, onNavigate }: { waiting: number; onNavigate?: () => void }) {
  const pathname = usePathname();
  const { groups } = placesFor(useMe());
  return (
    <nav aria-label="Main" className="flex flex-col gap-4">
      {groups.map(({ name, places }) => (
        <div key={name ?? ''}>
          {name && <p className="mb-1 px-2 font-medium text-subtle text-xs">{name}</p>}
          <ul className="grid gap-px max-md:grid-cols-2">
            {places.map(({ href, label, icon: Icon }) => (
              <li key={href}>
                <Link
                  href={href}
                  prefetch={false}
                  onClick={onNavigate}
                  aria-current={isAt(pathname, href) ? 'page' : undefined}
                  className="flex h-7.5 items-center gap-2.5 rounded-md px-2 font-medium text-muted text-sm -outline-offset-2 transition-colors hover:bg-selected/60 hover:text-fg aria-[current]:bg-selected aria-[current]:text-fg max-md:h-11 max-md:text-base"
                >
                  <Icon aria-hidden className="size-4 shrink-0 opacity-80" strokeWidth={1.75} />
                  {label}
                  {href === '/queue' && <WaitingCount count={waiting} className="ml-auto" />}
                </Link>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}

const TAB =
  'relative flex h-14 flex-col items-center justify-center gap-0.5 font-medium text-[11px] text-subtle -outline-offset-4 aria-[current]:text-fg';

export function TabBar({ waiting }: { waiting: number }) {
  const pathname = usePathname();
  const { phoneTabs } = placesFor(useMe());
  const [more, setMore] = useState(false);
  return (
    <nav
      aria-label="Tabs"
      className="fixed inset-x-0 bottom-0 z-30 grid h-(--tab-bar) auto-cols-fr grid-flow-col border-t bg-surface md:hidden"
    >
      {phoneTabs.map(({ href, label, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={isAt(pathname, href) ? 'page' : undefined}
          className={TAB}
        >
          <Icon aria-hidden className="size-5" strokeWidth={isAt(pathname, href) ? 2.25 : 1.75} />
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
            aria-current={phoneTabs.some(({ href }) => isAt(pathname, href)) ? undefined : true}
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
