'use client';

import { createContext, use } from 'react';
import type { KeyScope } from '@/lib/core/vocabulary';
import type { Me } from '@/lib/wire/access';

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe needs the signed-in layout around it.');
  return me;
}

/** Whether to offer a control. The server checks again. */
export const useCan = (scope: KeyScope): boolean => useMe().scopes.includes(scope);

const useIsMember = (): boolean => useMe().role === 'member';

/** A member is shown only their own agents' requests, and decides those. */
export function useCanDecide(): boolean {
  const [canApprove, isMember] = [useCan('approve'), useIsMember()];
  return canApprove || isMember;
}
