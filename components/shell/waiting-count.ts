'use client';

import { useQuery } from '@tanstack/react-query';
import { api } from '@/components/api';

/** How many requests are held. It also polls, for the title of a hidden tab that has no event stream. */
export function useWaitingCount(): number | undefined {
  return useQuery({
    queryKey: ['waiting-count'],
    queryFn: () => api.get('/v1/queue'),
    meta: { live: true },
    refetchInterval: 20_000,
    refetchIntervalInBackground: true,
  }).data?.count;
}
