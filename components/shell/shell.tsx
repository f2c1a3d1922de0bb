'use client';

import clsx from 'clsx';
import { Search, WifiOff } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { type ReactNode, useEffect, useState } from 'react';
import { MeContext, useApi, useTenantFollowsFocus } from '@/components/api';
import { buttonClass, Kbd, TitleContext, useModKey, useShortcut } from '@/components/ui';
import type { Me } from '@/lib/wire/access';
import { DemoBanner } from './demo-banner';
import { KeyList } from './key-list';
import { type Connection, ConnectionContext, useLiveUpdates } from './live';
import { PersonMenu, TenantMenu } from './menus';
import { Navigation, PageTabs, TabBar } from './navigation';
import { Palette } from './palette';
import { isRequestPage } from './places';
import { useWaitingCount } from './waiting-count';

/** It floats, so that losing the connection moves nothing on the page. */
function ConnectionAlert({ connection }: { connection: Connection }) {
  return (
    <div role="status" className="pointer-events-none fixed inset-x-0 top-2 z-40 flex justify-center px-3">
      {connection !== 'live' && (
        <p className="flex items-center gap-2 rounded-full bg-warn-soft px-3.5 py-1.5 font-medium text-sm text-warn shadow-float">
          <WifiOff aria-hidden className="size-3.5 shrink-0" />
          {connection === 'offline'
            ? 'Offline: Doorward cannot be reached.'
            : 'Connection lost. Reconnecting…'}
        </p>
      )}
    </div>
  );
}

export function Shell({ initialMe, children }: { initialMe: Me; children: ReactNode }) {
  const me = useApi('/v1/me').data ?? initialMe;
  const connection = useLiveUpdates(me.tenant.id, me.mine_only);
  useTenantFollowsFocus(me);
  const waiting = useWaitingCount(me.mine_only) ?? 0;
  const mod = useModKey();
  const [title, setTitle] = useState<string | null>(null);
  const [overlay, setOverlay] = useState<'palette' | 'keys' | null>(null);
  const close = () => setOverlay(null);
  // On a phone, a request's own buttons take the tab bar's place.
  const hasTabBar = !isRequestPage(usePathname());

  useShortcut('mod+k', () => setOverlay('palette'));
  useShortcut('?', () => setOverlay('keys'));
  useEffect(() => {
    navigator.setAppBadge?.(waiting).catch(() => {});
  }, [waiting]);

  return (
    <MeContext value={me}>
      <title>{`${waiting > 0 ? `(${waiting}) ` : ''}${title ? `${title} · ` : ''}Doorward`}</title>
      <div
        data-tenant={me.tenant.id}
        className={clsx(
          '[--tab-bar:0px]',
          hasTabBar && 'max-md:[--tab-bar:calc(3.5rem+env(safe-area-inset-bottom))]',
        )}
      >
        <header className="z-30 flex gap-1 max-md:sticky max-md:top-0 max-md:h-12 max-md:items-center max-md:border-b max-md:bg-surface max-md:px-2.5 md:fixed md:inset-y-0 md:w-56 md:flex-col md:gap-2 md:p-2.5">
          <a href="#content" className={clsx(buttonClass(), 'fixed -top-12 left-2 z-50 focus:top-2')}>
            Skip to content
          </a>
          <TenantMenu lit={waiting > 0} />
          <button
            type="button"
            onClick={() => setOverlay('palette')}
            className="flex h-8 shrink-0 items-center gap-2 rounded-md text-sm text-subtle transition-colors hover:text-fg max-md:ml-auto max-md:size-10 max-md:justify-center md:border md:bg-surface md:px-2 md:shadow-control"
          >
            <Search aria-hidden className="size-4.5 md:size-3.5" />
            <span className="max-md:sr-only">Go to…</span>
            <Kbd className="ml-auto">{mod} K</Kbd>
          </button>
          <div className="min-h-0 flex-1 overflow-y-auto pt-1 max-md:hidden">
            <Navigation waiting={waiting} />
          </div>
          <PersonMenu showKeys={() => setOverlay('keys')} />
        </header>
        <main
          id="content"
          className="flex min-h-[calc(100dvh-3rem)] flex-col bg-surface pb-(--tab-bar) md:ml-56 md:min-h-dvh md:border-l"
        >
          <ConnectionAlert connection={connection} />
          <DemoBanner />
          <PageTabs />
          <ConnectionContext value={connection}>
            <TitleContext value={setTitle}>{children}</TitleContext>
          </ConnectionContext>
        </main>
        {hasTabBar && <TabBar waiting={waiting} />}
      </div>
      <Palette open={overlay === 'palette'} close={close} />
      <KeyList open={overlay === 'keys'} close={close} />
    </MeContext>
  );
}
