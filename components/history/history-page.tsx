'use client';

import { Download, History } from 'lucide-react';
import { DownloadLink, useCan, useFilters, useList } from '@/components/api';
import { isFiltered, NoMatches } from '@/components/queue/filters';
import { RequestList } from '@/components/queue/request-list';
import { useRowKeys } from '@/components/queue/steady-list';
import { Empty, Loaded, LoadMore, Page, PageHeader, SearchInput, Segmented, Toolbar } from '@/components/ui';
import { FilterBar, useHistoryFilters } from './filter-bar';
import { SessionList } from './session-list';

const VIEWS = [
  { value: 'requests', label: 'Requests' },
  { value: 'sessions', label: 'Sessions' },
] as const;
const FORMATS = { csv: 'CSV', jsonl: 'JSON Lines' };

function Requests({ filters }: { filters: Record<string, string> }) {
  const list = useList('/v1/requests', filters);
  useRowKeys(list);
  return (
    <>
      <Loaded query={list} rows={6}>
        {(requests) => {
          // Keyed, so that the results of a new search are never taken for arrivals.
          const key = JSON.stringify([filters, list.isPlaceholderData]);
          if (requests.length > 0) return <RequestList key={key} requests={requests} query={filters} />;
          if (isFiltered(filters)) return <NoMatches />;
          return (
            <Empty icon={History} title="Nothing has happened yet">
              Every request is recorded here, allowed or not.
            </Empty>
          );
        }}
      </Loaded>
      <LoadMore list={list} />
    </>
  );
}

export function HistoryPage() {
  const state = useHistoryFilters();
  const [filters, setFilters] = state;
  const [{ view }, setView] = useFilters('view');
  const canExport = useCan('read');
  return (
    <Page className="gap-5!">
      <PageHeader
        title="History"
        description="Everything that agents proposed, and what became of it."
        actions={
          canExport && (
            <>
              <span className="text-sm text-subtle">Audit export</span>
              {Object.entries(FORMATS).map(([format, word]) => (
                <DownloadLink key={format} path="/v1/audit/export" params={{ ...filters, format }}>
                  <Download aria-hidden className="size-3.5" />
                  <span className="sr-only">Export as </span>
                  {word}
                </DownloadLink>
              ))}
            </>
          )
        }
      />
      <div className="flex flex-col gap-2">
        <Toolbar>
          <Segmented
            label="Show"
            options={VIEWS}
            value={view === 'sessions' ? view : 'requests'}
            onChange={(next) => setView({ view: next === 'sessions' ? next : '' })}
          />
          <SearchInput
            label="Search history"
            placeholder="Search actions, goals, agents, people, reasons"
            value={filters.q}
            onChange={(q) => setFilters({ q })}
          />
        </Toolbar>
        <FilterBar state={state} />
      </div>
      {view === 'sessions' ? <SessionList filters={filters} /> : <Requests filters={filters} />}
    </Page>
  );
}
