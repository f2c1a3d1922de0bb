'use client';

import { History, X } from 'lucide-react';
import { useMemo } from 'react';
import { useFilters, useList } from '@/components/api';
import {
  AgentFilter,
  clearFilters,
  Filter,
  isFiltered,
  KindFilter,
  NoMatches,
} from '@/components/queue/filters';
import { RequestList } from '@/components/queue/request-list';
import { useRowKeys } from '@/components/queue/steady-list';
import {
  Button,
  DECISION_WORDS,
  Empty,
  Loaded,
  LoadMore,
  Page,
  PageHeader,
  SearchInput,
  STATUS_WORDS,
  Toolbar,
} from '@/components/ui';
import type { Environment } from '@/lib/core/vocabulary';

const PERIODS = { 1: 'Last hour', 24: 'Last 24 hours', 168: 'Last 7 days', 720: 'Last 30 days' };
const FILES = { destroyed: 'Destroyed work', undone: 'Undone' };

const ENVIRONMENT_WORDS: Record<Environment, string> = {
  production: 'Production',
  staging: 'Staging',
  test: 'Test',
  development: 'Development',
  local: 'Local',
  unknown: 'Unknown',
};

/** Filters that only links from other pages set. */
const LINKED = {
  session_id: 'Session',
  rule_id: 'Rule',
  enforced: 'Enforced',
  origin: 'Origin',
  since: 'Since',
};
const LINKED_NAMES = Object.keys(LINKED) as (keyof typeof LINKED)[];

export function HistoryPage() {
  const [filters, setFilters] = useFilters(
    'q',
    'status',
    'decision',
    'kind',
    'agent_id',
    'environment',
    'files',
    'hours',
    ...LINKED_NAMES,
  );
  const { hours, ...query } = filters;
  const periodStart = useMemo(
    () =>
      Object.hasOwn(PERIODS, hours) ? new Date(Date.now() - Number(hours) * 3_600_000).toISOString() : '',
    [hours],
  );
  const list = useList('/v1/requests', { ...query, since: periodStart || query.since });
  const bind = (name: keyof typeof filters) => ({
    value: filters[name],
    onChange: (value: string) => setFilters({ [name]: value }),
  });
  useRowKeys();

  return (
    <Page className="gap-5!">
      <PageHeader
        title="History"
        description="Everything that agents proposed, and what became of it."
        actions={
          isFiltered(filters) && (
            <Button variant="ghost" size="sm" className="max-md:hidden" onClick={clearFilters}>
              Reset
            </Button>
          )
        }
      />
      <Toolbar>
        <SearchInput label="Search history" {...bind('q')} />
        <div className="-m-1 flex gap-2 p-1 max-md:overflow-x-auto md:contents">
          <Filter all="All statuses" label="Status" words={STATUS_WORDS} {...bind('status')} />
          <Filter label="Decision" all="All decisions" words={DECISION_WORDS} {...bind('decision')} />
          <AgentFilter {...bind('agent_id')} />
          <KindFilter {...bind('kind')} />
          <Filter
            label="Environment"
            all="All environments"
            words={ENVIRONMENT_WORDS}
            {...bind('environment')}
          />
          <Filter label="Files" all="Any effect" words={FILES} {...bind('files')} />
          <Filter label="Time" all="All time" words={PERIODS} {...bind('hours')} />
        </div>
        {LINKED_NAMES.filter((name) => filters[name]).map((name) => (
          <Button key={name} icon={X} title="Remove this filter" onClick={() => setFilters({ [name]: '' })}>
            <span className="max-w-64 truncate">
              {LINKED[name]}: {filters[name]}
            </span>
          </Button>
        ))}
      </Toolbar>
      <Loaded query={list} rows={6}>
        {(requests) => {
          // Keyed, so that the results of a new search are never taken for arrivals.
          if (requests.length > 0) {
            return (
              <RequestList key={JSON.stringify([filters, list.isPlaceholderData])} requests={requests} />
            );
          }
          if (isFiltered(filters)) return <NoMatches />;
          return (
            <Empty icon={History} title="Nothing has happened yet">
              Every request is recorded here, allowed or not.
            </Empty>
          );
        }}
      </Loaded>
      <LoadMore list={list} />
    </Page>
  );
}
