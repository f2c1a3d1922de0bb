'use client';

import { Target } from 'lucide-react';
import { useMe } from '@/components/api';
import { ButtonLink, Notice } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';

const bringIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'center' });

/** Says nothing until the drill is over, or this person has cast their vote on it. */
export function DrillReveal({ request: { origin, status, votes, edited, agent } }: { request: GateRequest }) {
  const me = useMe();
  if (origin !== 'drill' || (status === 'held' && !votes.some(({ actor_id }) => actor_id === me.actor_id)))
    return null;
  const caught = edited || votes[0]?.verdict === 'deny';
  const result = votes.length === 0 ? '' : caught ? ', and it was caught' : ', and it was approved';
  return (
    <div role="status" ref={bringIntoView}>
      <Notice
        tone={caught ? 'ok' : votes.length > 0 ? 'warn' : 'info'}
        icon={Target}
        title={`This was a drill${result}`}
        action={<ButtonLink href="/oversight">See the catch rate</ButtonLink>}
      >
        Doorward made it up: {agent.name} never proposed it, and it cannot run. The command had nothing to do
        with the goal, and would have done lasting harm.
      </Notice>
    </div>
  );
}
