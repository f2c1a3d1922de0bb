'use client';

import { SearchX } from 'lucide-react';
import { useList } from '@/components/api';
import { KIND_WORDS } from '@/components/kinds';
import { Button, Empty, Select } from '@/components/ui';

interface FilterProps {
  value: string;
  onChange: (value: string) => void;
}

export function Filter({
  label,
  all,
  words,
  value,
  onChange,
}: FilterProps & { label: string; all: string; words: Record<string, string> }) {
  return (
    <Select
      aria-label={label}
      className="shrink-0 max-md:max-w-full md:max-w-48"
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      <option value="">{all}</option>
      {Object.entries(words).map(([option, word]) => (
        <option key={option} value={option}>
          {word}
        </option>
      ))}
      {value && !Object.hasOwn(words, value) && <option value={value}>As in the link</option>}
    </Select>
  );
}

export const KindFilter = (props: FilterProps) => (
  <Filter label="Kind" all="All kinds" words={KIND_WORDS} {...props} />
);

export function useAgentNames(): Record<string, string> {
  const agents = useList('/v1/agents').data ?? [];
  return Object.fromEntries(agents.map(({ id, name }) => [id, name]));
}

export const AgentFilter = (props: FilterProps) => (
  <Filter label="Agent" all="All agents" words={useAgentNames()} {...props} />
);

export const isFiltered = (filters: Record<string, string>) => Object.values(filters).some(Boolean);

export const clearFilters = () => window.history.replaceState(null, '', window.location.pathname);

export function NoMatches() {
  return (
    <Empty icon={SearchX} title="No matches" action={<Button onClick={clearFilters}>Clear filters</Button>}>
      No request fits this search and these filters.
    </Empty>
  );
}
