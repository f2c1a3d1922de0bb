'use client';

import { useRouter, useSearchParams } from 'next/navigation';
import { useEffect, useState } from 'react';
import { useList } from '@/components/api';
import { extendTrail, returnTo, useTrail } from '@/components/queue/trail';
import { useHeldQuery } from '@/components/queue/waiting';
import { useShortcut } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { neighboursOf } from './neighbours';

/** `j` and `k` walk the list that the request was opened from, or else the queue, and Esc goes back to it. */
export function useOnward(request: GateRequest, enabled: boolean) {
  const { id } = request;
  const router = useRouter();
  const fromWelcome = useSearchParams().get('from') === 'welcome';
  const trail = useTrail();
  const heldQuery = useHeldQuery();
  const query = trail?.query ?? heldQuery;
  const list = useList('/v1/requests', query);
  const items = (!list.isPlaceholderData && list.data) || [];

  const isListed = items.some((each) => each.id === id);
  const [lastListed, setLastListed] = useState<GateRequest[]>([]);
  if (isListed && items !== lastListed) setLastListed(items);
  const { previous, next } = neighboursOf(request, items, lastListed, query.order === 'oldest');

  const { fetchNextPage, isFetching } = list;
  const belongs = Boolean(trail?.query) || request.status === 'held' || lastListed.length > 0;
  const needsMore = belongs && !next && list.hasNextPage && !list.isError;
  useEffect(() => {
    if (needsMore && !isFetching) void fetchNextPage();
  }, [needsMore, isFetching, fetchNextPage]);

  // What waits is worked through until none is left, so past its end comes its start.
  const onward = next ?? (query.status === 'held' && !needsMore && !isListed ? items[0] : undefined);
  function open(target?: GateRequest) {
    if (!target) return;
    extendTrail(target.id);
    router.push(`/requests/${target.id}`);
  }
  useShortcut('j', () => open(onward), { enabled });
  useShortcut('k', () => open(previous), { enabled });

  const place = isListed || !trail?.query ? id : ((next ?? previous)?.id ?? id);
  const back = {
    href: trail?.href ?? '/queue',
    label: trail?.label ?? 'Queue',
    scroll: !trail,
    onClick: () => trail && returnTo(trail, place),
  };
  function goBack() {
    back.onClick();
    router.push(back.href, { scroll: back.scroll });
  }
  useShortcut('escape', goBack, { enabled });

  if (fromWelcome) return { back, onward: { href: '/welcome', label: 'Finish setting up' } };
  return {
    back,
    onward: onward && {
      href: `/requests/${onward.id}`,
      label: 'Next request',
      onClick: () => extendTrail(onward.id),
    },
  };
}

export type Ways = ReturnType<typeof useOnward>;
