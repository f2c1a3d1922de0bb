'use client';

import { api, useAction, useCan } from '@/components/api';
import { percent } from '@/components/labels/words';
import { Button, Section, Stat, Stats, Switch } from '@/components/ui';
import type { Oversight } from '@/lib/wire/oversight';

export function Drills({
  drills: { enabled, one_in, caught, missed, unanswered, catch_rate },
}: Pick<Oversight, 'drills'>) {
  const isAdmin = useCan('admin');
  const toggle = useAction((on: boolean) => api.put('/v1/oversight/drills', { enabled: on, one_in }));
  const send = useAction(() => api.post('/v1/oversight/drills'), { done: 'A drill is in the queue' });
  const actions = (
    <div className="flex items-center gap-4">
      {isAdmin && enabled && (
        <Button size="sm" busy={send.isPending} onClick={() => send.mutate()}>
          Send one now
        </Button>
      )}
      <Switch
        label="Run drills"
        checked={enabled}
        disabled={!isAdmin || toggle.isPending}
        onCheckedChange={(on) => toggle.mutate(on)}
      />
    </div>
  );
  return (
    <Section
      title="Drills"
      description={`About once in ${one_in} decisions, a made-up and plainly bad request joins the queue. It cannot run, notifies nobody and is in no other figure.`}
      actions={actions}
    >
      <Stats>
        <Stat label="Catch rate" value={percent(catch_rate)} />
        <Stat label="Caught" value={caught} />
        <Stat label="Missed" value={missed} tone={missed > 0 ? 'danger' : undefined} />
        <Stat label="Not answered" value={unanswered} />
      </Stats>
    </Section>
  );
}
