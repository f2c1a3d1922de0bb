'use client';

import { Download, ListTree, X } from 'lucide-react';
import { DownloadLink, useFilters, useList, withParams } from '@/components/api';
import { AgentFilter, Filter, isFiltered, KindFilter, NoMatches } from '@/components/queue/filters';
import { RequestList } from '@/components/queue/request-list';
import { useRowKeys } from '@/components/queue/steady-list';
import {
  Button,
  ButtonLink,
  DECISION_WORDS,
  Empty,
  Input,
  Loaded,
  LoadMore,
  Page,
  PageHeader,
  SearchInput,
  Segmented,
  STATUS_WORDS,
  Toolbar,
} from '@/components/ui';
import { REAL_ORIGINS } from '@/lib/wire/traces';
import { SessionList } from './session-list';

const VIEWS = [
  { value: 'requests', label: 'Requests' },
  { value: 'sessions', label: 'Sessions' },
] as const;
const FORMATS = { csv: 'CSV', jsonl: 'JSON Lines' };

/** The start of a day, or of the day after, where the person is. */
function midnight(day: string, daysLater = 0): string {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return /^\d{4}-/.test(day) && time.getFullYear() < 10_000 ? time.toISOString() : '';
}

function Requests({ filters }: { filters: Record<string, string> }) {
  const list = useList('/v1/requests', { ...filters, origin: REAL_ORIGINS.join() });
  return (
    <>
      <Loaded query={list} rows={6}>
        {(requests) => {
          if (requests.length === 0 && isFiltered(filters)) return <NoMatches />;
          if (requests.length === 0) {
            return (
              <Empty icon={ListTree} title="No traces yet">
                Every request that an agent sends can be replayed here.
              </Empty>
            );
          }
          // Keyed, so that the results of a new search are never taken for arrivals.
          const key = JSON.stringify([filters, list.isPlaceholderData]);
          return <RequestList key={key} requests={requests} row={({ id }) => ({ href: `/traces/${id}` })} />;
        }}
      </Loaded>
      <LoadMore list={list} />
    </>
  );
}

export function TracesPage() {
  const names = [
    'q',
    'agent_id',
    'kind',
    'status',
    'decision',
    'session_id',
    'parent_id',
    'from',
    'to',
  ] as const;
  const [params, setParams] = useFilters('view', ...names);
  const { view, from, to, ...chosen } = params;
  const filters = { ...chosen, since: midnight(from), until: midnight(to, 1) };
  const { session_id, agent_id } = filters;
  const bind = (name: (typeof names)[number]) => ({
    value: params[name],
    onChange: (value: string) => setParams({ [name]: value }),
  });
  useRowKeys();

  return (
    <Page className="gap-5!">
      <PageHeader
        title="Traces"
        description="Replay any request step by step, or export those that fit the filters for an audit."
        actions={Object.entries(FORMATS).map(([format, word]) => (
          <DownloadLink key={format} path="/v1/audit/export" params={{ ...filters, format }}>
            <Download aria-hidden className="size-3.5" />
            <span className="sr-only">Export as </span>
            {word}
          </DownloadLink>
        ))}
      />
      <div className="flex flex-col gap-2">
        <Toolbar>
          <Segmented
            label="Show"
            options={VIEWS}
            value={view === 'sessions' ? view : 'requests'}
            onChange={(next) => setParams({ view: next === 'sessions' ? next : '' })}
          />
          <SearchInput label="Search traces" className="max-md:basis-full" {...bind('q')} />
          {(['session_id', 'parent_id'] as const)
            .filter((name) => params[name])
            .map((name) => (
              <Button
                key={name}
                icon={X}
                title="Remove this filter"
                onClick={() => setParams({ [name]: '' })}
              >
                <span className="max-w-56 truncate">
                  {name === 'session_id' ? 'Session' : 'Part of'}: {params[name]}
                </span>
              </Button>
            ))}
          {session_id && (
            <ButtonLink
              href={withParams('/runs/session', { session_id, agent_id })}
              prefetch={false}
              variant="ghost"
            >
              Session receipt
            </ButtonLink>
          )}
        </Toolbar>
        <Toolbar>
          <AgentFilter {...bind('agent_id')} />
          <KindFilter {...bind('kind')} />
          <Filter label="Status" all="All statuses" words={STATUS_WORDS} {...bind('status')} />
          <Filter label="Decision" all="All decisions" words={DECISION_WORDS} {...bind('decision')} />
          <div className="flex items-center gap-2 text-sm text-subtle max-md:basis-full">
            <Input
              type="date"
              aria-label="From"
              value={from}
              onChange={(event) => setParams({ from: event.target.value })}
            />
            to
            <Input
              type="date"
              aria-label="To"
              value={to}
              onChange={(event) => setParams({ to: event.target.value })}
            />
          </div>
        </Toolbar>
      </div>
      {view === 'sessions' ? <SessionList filters={filters} /> : <Requests filters={filters} />}
    </Page>
  );
}
