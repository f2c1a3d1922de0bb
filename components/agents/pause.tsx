'use client';

import { Pause, Play } from 'lucide-react';
import { api, useAction, useCan, useMe } from '@/components/api';
import { Button, Notice } from '@/components/ui';
import type { Agent } from '@/lib/wire/access';

export function PauseAll() {
  const { paused } = useMe().tenant;
  const toggle = useAction(() => api.put('/v1/pause', { paused: !paused }));
  if (!useCan('approve')) return null;
  return (
    <Button icon={paused ? Play : Pause} busy={toggle.isPending} onClick={() => toggle.mutate()}>
      {paused ? 'Resume all' : 'Pause all'}
    </Button>
  );
}

export function PauseAgent({ agent: { id, name, paused } }: { agent: Agent }) {
  const toggle = useAction(() => api.patch(`/v1/agents/${id}`, { paused: !paused }));
  const word = paused ? 'Resume' : 'Pause';
  if (!useCan('approve')) return null;
  return (
    <Button
      icon={paused ? Play : Pause}
      aria-label={`${word} ${name}`}
      className="relative w-24"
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
      Whatever they propose is held. Resuming judges those holds again.
    </Notice>
  );
}
