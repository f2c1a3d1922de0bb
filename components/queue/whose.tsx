'use client';

import type { ReactNode } from 'react';
import { api, useAction, useCanDecide, useMe } from '@/components/api';
import { useWaitingCount } from '@/components/shell/waiting-count';
import { Button, Checkbox, Empty, plural } from '@/components/ui';

const useSetMineOnly = () => useAction((mine_only: boolean) => api.patch('/v1/me', { mine_only }));

/** It also sets what the badge counts, and what the desktop announces. */
export function MineSwitch() {
  const { mine_only } = useMe();
  const set = useSetMineOnly();
  if (!useCanDecide() && !mine_only) return null;
  return (
    <Checkbox
      label="Mine to decide"
      checked={set.isPending ? set.variables : mine_only}
      onChange={(event) => set.mutate(event.target.checked)}
    />
  );
}

/** An empty "mine to decide" must not read as an empty queue. */
export function OthersWaiting({ children }: { children: ReactNode }) {
  const { mine_only } = useMe();
  const all = useWaitingCount(false);
  const set = useSetMineOnly();
  if (!mine_only || !all) return children;
  return (
    <Empty
      title="Nothing is yours to decide"
      action={<Button onClick={() => set.mutate(false)}>Show all</Button>}
    >
      {plural(all, 'request waits', 'requests wait')} for someone else.
    </Empty>
  );
}
