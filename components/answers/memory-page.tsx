'use client';

import { Brain, Download } from 'lucide-react';
import { DownloadLink, useFilters, useList } from '@/components/api';
import {
  Badge,
  Empty,
  humanize,
  List,
  ListRow,
  Loaded,
  LoadMore,
  MarkedText,
  Page,
  PageHeader,
  RelativeTime,
  rowLinkClass,
  SearchInput,
  Toolbar,
} from '@/components/ui';
import { MEMORY_SCOPES } from '@/lib/wire/kinds/memory-write';
import { MEMORY_STATES, type MemoryEntry } from '@/lib/wire/memory';
import { EntryDialog } from './entry-dialog';
import { FilterSelect } from './filter-select';
import { SCOPE_WORDS, textOfValue } from './words';

/** The list shows how a value begins; its dialog shows all of it. */
const PREVIEW_LENGTH = 300;

function EntryRow({ entry, onOpen }: { entry: MemoryEntry; onOpen: () => void }) {
  const value = textOfValue(entry.value);
  return (
    <ListRow className="py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <div className="flex flex-wrap items-center gap-2">
          <button
            type="button"
            onClick={onOpen}
            className={`${rowLinkClass} min-w-0 cursor-pointer text-left font-medium`}
          >
            <MarkedText text={entry.key} />
          </button>
          <Badge>{SCOPE_WORDS[entry.scope]}</Badge>
          {entry.state !== 'live' && (
            <Badge tone={entry.state === 'revoked' ? 'danger' : 'neutral'}>{humanize(entry.state)}</Badge>
          )}
        </div>
        <MarkedText
          prose
          text={value.length > PREVIEW_LENGTH ? `${value.slice(0, PREVIEW_LENGTH).toWellFormed()}…` : value}
        />
        <p className="text-subtle text-xs">
          From {entry.author.name},{' '}
          {entry.revoked_by
            ? `revoked by ${entry.revoked_by.name}`
            : entry.approver
              ? `confirmed by ${entry.approver.name}`
              : 'allowed by policy'}
          , <RelativeTime at={entry.updated_at} />
        </p>
      </div>
    </ListRow>
  );
}

export function MemoryPage() {
  const [{ entry, ...filters }, setFilters] = useFilters('q', 'scope', 'state', 'entry');
  const list = useList('/v1/memory', { ...filters, state: filters.state || 'all' }, { live: true });
  return (
    <Page>
      <PageHeader
        title="Memory"
        description="What your agents may know about you. They read only what is live, and write nothing unchecked."
        actions={
          <DownloadLink path="/v1/memory/export">
            <Download aria-hidden className="size-4" />
            Export all
          </DownloadLink>
        }
      />
      <Toolbar>
        <SearchInput label="Search memory" value={filters.q} onChange={(q) => setFilters({ q })} />
        <FilterSelect
          label="Kept as"
          all="All kinds"
          options={MEMORY_SCOPES.map((scope) => [scope, SCOPE_WORDS[scope]])}
          value={filters.scope}
          onChange={(scope) => setFilters({ scope })}
        />
        <FilterSelect
          label="State"
          all="All states"
          options={MEMORY_STATES.map((state) => [state, humanize(state)])}
          value={filters.state}
          onChange={(state) => setFilters({ state })}
        />
      </Toolbar>
      <Loaded query={list}>
        {(entries) => {
          if (entries.length > 0) {
            return (
              <List>
                {entries.map((each) => (
                  <EntryRow key={each.id} entry={each} onOpen={() => setFilters({ entry: each.id })} />
                ))}
              </List>
            );
          }
          return Object.values(filters).some(Boolean) ? (
            <Empty title="No entries match" />
          ) : (
            <Empty icon={Brain} title="Nothing is remembered">
              When an agent wants to remember something about you, it waits in the queue. What you approve
              appears here.
            </Empty>
          );
        }}
      </Loaded>
      <LoadMore list={list} />
      {entry && <EntryDialog id={entry} onClose={() => setFilters({ entry: '' })} />}
    </Page>
  );
}
