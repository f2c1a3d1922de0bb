'use client';

import { Unplug } from 'lucide-react';
import { useList } from '@/components/api';
import { useConnection } from '@/components/shell/live';
import { ButtonLink, Doorway, Empty, Loaded, plural } from '@/components/ui';
import type { Agent } from '@/lib/wire/access';

function summaryOf(agents: Agent[]): string {
  if (agents.length === 0) return 'Connect one, and whatever needs a person will wait here.';
  const watching = agents.filter(({ mode }) => mode !== 'enforce').length;
  if (watching === 0) return 'Nothing is waiting. Whatever needs a person will appear here.';
  return `Nothing is waiting. ${plural(watching, 'agent is', 'agents are')} only watched, not enforced.`;
}

/** An empty queue can mean three things, and they must not look alike. */
export function NothingWaiting({ stale }: { stale: boolean }) {
  const agents = useList('/v1/agents');
  if (useConnection() !== 'live' || stale) {
    return (
      <Empty icon={Unplug} title="The queue cannot be seen right now">
        Requests may be waiting. They will appear when the connection is back.
      </Empty>
    );
  }
  return (
    <Loaded query={agents}>
      {(all) => (
        <div className="flex flex-col items-center rounded-lg border bg-sunken px-6 py-8 text-center">
          <Doorway lit={false} className="w-44" />
          <p className="-mt-2 font-semibold text-lg tracking-tight">
            {all.length > 0 ? 'All clear' : 'No agent is connected'}
          </p>
          <p className="mt-0.5 text-sm text-subtle">{summaryOf(all)}</p>
          {all.length === 0 && (
            <ButtonLink href="/welcome" variant="primary" className="mt-4">
              Connect an agent
            </ButtonLink>
          )}
        </div>
      )}
    </Loaded>
  );
}
