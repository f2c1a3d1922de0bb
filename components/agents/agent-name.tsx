import clsx from 'clsx';
import { Bot, Pause } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge, RelativeTime, rowLinkClass } from '@/components/ui';
import type { Agent } from '@/lib/wire/access';

export function AgentBadges({ agent }: { agent: Agent }) {
  if (agent.retired) return <Badge>Retired</Badge>;
  return (
    <>
      {!agent.has_key && <Badge>No key</Badge>}
      {agent.paused && (
        <Badge tone="warn" icon={Pause}>
          Paused
        </Badge>
      )}
    </>
  );
}

export const LastSeen = ({ agent: { last_seen_at } }: { agent: Agent }) =>
  last_seen_at ? (
    <>
      Seen <RelativeTime at={last_seen_at} />
    </>
  ) : (
    'Not seen yet'
  );

/** The start of an agent's row, which links to its page, with a line beneath. */
export function AgentName({ agent, children }: { agent: Agent; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-1 basis-40 items-center gap-3">
      <span className="flex h-9 w-7.5 shrink-0 items-end justify-center rounded-t-full rounded-b-sm border border-line-strong bg-sunken pb-1.5">
        <Bot aria-hidden className="size-4 text-muted" strokeWidth={1.75} />
      </span>
      <div className="min-w-0">
        <p className="flex items-center gap-2">
          <Link
            href={`/agents/${agent.id}`}
            prefetch={false}
            className={clsx(rowLinkClass, 'truncate font-medium text-base')}
          >
            {agent.name}
          </Link>
          <AgentBadges agent={agent} />
        </p>
        <p className="wrap-anywhere text-subtle text-xs leading-5">{children}</p>
      </div>
    </div>
  );
}
