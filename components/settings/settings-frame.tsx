'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api';
import { placesFor } from '@/components/shell/places';
import { Page, PageHeader, tabClass, tabListClass, usePageTitle } from '@/components/ui';

const showTab = (tab: HTMLElement | null) => tab?.scrollIntoView({ block: 'nearest', inline: 'center' });

export function SettingsFrame({ children }: { children: ReactNode }) {
  const pathname = usePathname();
  const pages = placesFor(useMe()).settings;
  usePageTitle(pages.find(({ href }) => href === pathname)?.label ?? 'Settings');
  return (
    <Page>
      <div className="flex flex-col gap-3">
        <PageHeader title="Settings" />
        <nav aria-label="Settings" className={tabListClass}>
          {pages.map(({ href, label }) => (
            <Link
              key={href}
              href={href}
              prefetch={false}
              ref={pathname === href ? (tab) => void showTab(tab) : undefined}
              aria-current={pathname === href ? 'page' : undefined}
              className={tabClass}
            >
              {label}
            </Link>
          ))}
        </nav>
      </div>
      {children}
    </Page>
  );
}
