'use client';

import { useQuery } from '@tanstack/react-query';
import { api } from '@/components/api';

/** How many requests are held, or wait for this person. It also polls, for the title of a hidden tab that has no event stream. */
export function useWaitingCount(mine: boolean): number | undefined {
  return useQuery({
    queryKey: ['waiting-count', mine],
    queryFn: () => api.get('/v1/queue', { mine: mine || undefined }),
    meta: { live: true },
    refetchInterval: 20_000,
    refetchIntervalInBackground: true,
  }).data?.count;
}
