'use client';

import { useEffect, useState } from 'react';

/** Long enough that the second half of a double click cannot land on something that nobody has read. */
const INERT_MS = 600;

/** Whether what `identity` names has been on screen, unchanged, for a moment. */
export function useSettled(identity: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(identity), INERT_MS);
    return () => clearTimeout(timer);
  }, [identity]);
  return settled === identity;
}
