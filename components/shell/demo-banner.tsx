'use client';

import { useApi } from '@/components/api';

export function DemoBanner() {
  if (!useApi('/v1/demo').data?.demo) return null;
  return (
    <p className="bg-warn-soft px-4 py-1.5 text-center text-sm text-warn print:hidden">
      This is a demo: the work is made up, and nothing ran. <code>doorward demo --remove</code> deletes it.
    </p>
  );
}
