'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { pageNameAt } from '@/components/shell/places';
import { Page, usePageTitle } from '@/components/ui';

export function SettingsFrame({ children }: { children: ReactNode }) {
  usePageTitle(pageNameAt(usePathname()) ?? 'Settings');
  return (
    <Page>
      <h1 className="sr-only">Settings</h1>
      {children}
    </Page>
  );
}
