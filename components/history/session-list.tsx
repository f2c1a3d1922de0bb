'use client';

import { ListTree } from 'lucide-react';
import Link from 'next/link';
import { useList } from '@/components/api';
import { isFiltered, NoMatches } from '@/components/queue/filters';
import { useRowKeys } from '@/components/queue/steady-list';
import {
  Badge,
  Empty,
  List,
  ListRow,
  Loaded,
  MarkedText,
  plural,
  RelativeTime,
  rowLinkClass,
} from '@/components/ui';
import type { SessionSummary } from '@/lib/wire/runs';
import { sessionHref } from './links';

function SessionRow({
  session: { session_id, agent, requests, stopped, last_at },
}: {
  session: SessionSummary;
}) {
  return (
    <ListRow className="flex-wrap gap-y-1">
      <Link
        href={sessionHref(session_id, agent.id)}
        prefetch={false}
        className={`${rowLinkClass} min-w-0 flex-1 max-md:basis-full`}
      >
        <span className="wrap-anywhere mr-2 font-medium">{agent.name}</span>{' '}
        <MarkedText text={session_id} className="text-muted text-xs" />
      </Link>
      {stopped > 0 && <Badge tone="warn">{stopped} stopped</Badge>}
      <span className="text-subtle text-xs">{plural(requests, 'request')}</span>
      <RelativeTime at={last_at} className="ml-auto min-w-18 text-right text-subtle text-xs" />
    </ListRow>
  );
}

export function SessionList({ filters }: { filters: Record<string, string> }) {
  const list = useList('/v1/sessions', filters, { live: true });
  useRowKeys();
  return (
    <Loaded query={list} rows={6}>
      {(sessions) => {
        if (sessions.length === 0 && isFiltered(filters)) return <NoMatches />;
        if (sessions.length === 0) {
          return (
            <Empty icon={ListTree} title="No sessions yet">
              Requests that an agent sends with the same session id are grouped here.
            </Empty>
          );
        }
        return (
          <div className="flex flex-col gap-2">
            <List>
              {sessions.map((session) => (
                <SessionRow key={`${session.agent.id} ${session.session_id}`} session={session} />
              ))}
            </List>
            <p className="text-subtle text-xs">
              The latest sessions, each with its requests that fit the filters. Search to reach older ones.
            </p>
          </div>
        );
      }}
    </Loaded>
  );
}
