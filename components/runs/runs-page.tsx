'use client';

import { Play, Terminal } from 'lucide-react';
import Link from 'next/link';
import { useFilters, useList } from '@/components/api';
import { RequestRow } from '@/components/request/request-row';
import {
  ButtonLink,
  Code,
  Empty,
  List,
  ListRow,
  Loaded,
  LoadMore,
  Page,
  PageHeader,
  plural,
  RelativeTime,
  rowLinkClass,
  SearchInput,
  Tabs,
  Toolbar,
} from '@/components/ui';
import { sessionHref } from './sources';

function Runs() {
  const [{ q }, setFilters] = useFilters('q');
  const list = useList('/v1/requests', { kind: 'run', q });
  const empty = q ? (
    <Empty title="No run matches" />
  ) : (
    <Empty
      icon={Play}
      title="No runs yet"
      action={<ButtonLink href="/runtimes">See the runtimes</ButtonLink>}
    >
      An agent starts one by proposing a request of kind <Code>run</Code>.
    </Empty>
  );
  return (
    <div className="flex flex-col gap-3">
      <Toolbar>
        <SearchInput label="Search runs" value={q} onChange={(text) => setFilters({ q: text })} />
      </Toolbar>
      <Loaded query={list}>
        {(runs) =>
          runs.length === 0 ? (
            empty
          ) : (
            <List>
              {runs.map((run) => (
                <RequestRow key={run.id} request={run} href={`/runs/${run.id}`} />
              ))}
            </List>
          )
        }
      </Loaded>
      <LoadMore list={list} />
    </div>
  );
}

function Sessions() {
  const list = useList('/v1/sessions');
  return (
    <Loaded query={list}>
      {(sessions) =>
        sessions.length === 0 ? (
          <Empty icon={Terminal} title="No sessions yet">
            Each session of a connected coding agent appears here, with its receipt.
          </Empty>
        ) : (
          <List>
            {sessions.map(({ session_id, agent, requests, stopped, last_at }) => (
              <ListRow key={`${agent.id} ${session_id}`}>
                <div className="min-w-0 flex-1">
                  <Link
                    href={sessionHref(session_id, agent.id)}
                    prefetch={false}
                    className={`${rowLinkClass} font-medium`}
                  >
                    {agent.name}
                  </Link>
                  <p className="truncate font-mono text-subtle text-xs">{session_id}</p>
                </div>
                <div className="shrink-0 text-right text-subtle text-xs leading-5">
                  <p>
                    {plural(requests, 'request')}
                    {stopped > 0 && `, ${stopped} stopped`}
                  </p>
                  <RelativeTime at={last_at} />
                </div>
              </ListRow>
            ))}
          </List>
        )
      }
    </Loaded>
  );
}

export function RunsPage() {
  const [{ view }, setFilters] = useFilters('view');
  return (
    <Page>
      <PageHeader
        title="Runs"
        description="Work handed to an agent runtime, from the request to its receipt."
      />
      <Tabs
        label="Runs and sessions"
        value={view === 'sessions' ? view : 'runs'}
        onChange={(value) => setFilters({ view: value === 'runs' ? undefined : value })}
        tabs={[
          { value: 'runs', label: 'Runs', content: <Runs /> },
          { value: 'sessions', label: 'Agent sessions', content: <Sessions /> },
        ]}
      />
    </Page>
  );
}
