'use client';

import { useState } from 'react';
import { useMe } from './me';

/** State that outlives a reload. It belongs to this tab, person and tenant, and signing out clears it. */
export function useTabState<T>(name: string) {
  const { person_id, tenant } = useMe();
  const key = `doorward.${name}.${person_id}.${tenant.id}`;
  const [value, setValue] = useState<T | null>(() => {
    try {
      return JSON.parse(sessionStorage.getItem(key) ?? 'null');
    } catch {
      return null;
    }
  });
  function keep(next: T | null) {
    setValue(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Without storage it lasts as long as the page.
    }
  }
  return [value, keep] as const;
}

export function clearTabState(): void {
  try {
    sessionStorage.clear();
  } catch {
    // Without storage nothing was kept.
  }
}
