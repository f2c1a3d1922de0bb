'use client';

import { Pause, Play } from 'lucide-react';
import { api, useAction, useCan, useMe } from '@/components/api';
import { Button, Notice, useSettled } from '@/components/ui';
import type { Agent } from '@/lib/wire/access';

/** The second half of a double click on Pause must not resume. */
const useCanToggle = (paused: boolean) => useSettled(String(paused)) || !paused;

export function PauseAll() {
  const { paused } = useMe().tenant;
  const toggle = useAction(() => api.put('/v1/pause', { paused: !paused }));
  const ready = useCanToggle(paused);
  if (!useCan('approve')) return null;
  return (
    <Button
      icon={paused ? Play : Pause}
      disabled={!ready}
      busy={toggle.isPending}
      onClick={() => toggle.mutate()}
    >
      {paused ? 'Resume all' : 'Pause all'}
    </Button>
  );
}

export function PauseAgent({ agent: { id, name, paused, owner } }: { agent: Agent }) {
  const toggle = useAction(() => api.patch(`/v1/agents/${id}`, { paused: !paused }));
  const word = paused ? 'Resume' : 'Pause';
  const ready = useCanToggle(paused);
  const isOwn = useMe().person_id === owner?.id;
  if (!useCan('approve') && (paused || !isOwn)) return null;
  return (
    <Button
      icon={paused ? Play : Pause}
      aria-label={`${word} ${name}`}
      className="relative w-24"
      disabled={!ready}
      busy={toggle.isPending}
      onClick={() => toggle.mutate()}
    >
      {word}
    </Button>
  );
}

export function PausedNotice({ resumable = true }) {
  if (!useMe().tenant.paused) return null;
  return (
    <Notice tone="warn" icon={Pause} title="All agents are paused" action={resumable && <PauseAll />}>
      Whatever they propose is held, and what was approved waits too. Resuming judges those holds again.
    </Notice>
  );
}
