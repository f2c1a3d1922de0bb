'use client';

import clsx from 'clsx';
import { ListFilter, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useFilters } from '@/components/api';
import { KIND_WORDS } from '@/components/kinds';
import { clearFilters, Filter, isFiltered, useAgentNames } from '@/components/queue/filters';
import { Button, DECISION_WORDS, formatTime, humanize, Input, STATUS_WORDS, Toolbar } from '@/components/ui';
import { ENVIRONMENTS } from '@/lib/core/vocabulary';
import { dayOf, hoursAgo, midnight } from './period';

const LABELS = {
  status: 'Status',
  decision: 'Decision',
  agent_id: 'Agent',
  kind: 'Kind',
  environment: 'Environment',
  files: 'Files',
  since: 'Since',
  until: 'Before',
  session_id: 'Session',
  parent_id: 'Part of',
  rule_id: 'Rule',
  enforced: 'Enforced',
  origin: 'Origin',
};
type Name = keyof typeof LABELS;
const NAMES = Object.keys(LABELS) as Name[];

const PERIODS = { 1: 'Last hour', 24: 'Last 24 hours', 168: 'Last 7 days', 720: 'Last 30 days' };

export function useHistoryFilters() {
  const [{ hours, from, to, ...filters }, setFilters] = useFilters('q', 'hours', 'from', 'to', ...NAMES);
  // Older links give a span of hours, or days.
  useEffect(() => {
    if (!hours && !from && !to) return;
    const period = { since: hoursAgo(hours) || midnight(from), until: midnight(to, 1) };
    // The router begins to follow the address only after the page's first effects.
    const timer = setTimeout(() => setFilters({ hours: '', from: '', to: '', ...period }));
    return () => clearTimeout(timer);
  }, [hours, from, to, setFilters]);
  return [filters, setFilters] as const;
}

/** It keeps what is typed, since a year passes through 0002 on its way to 2026. */
function DayInput({ label, day, onChange }: { label: string; day: string; onChange: (day: string) => void }) {
  const [typed, setTyped] = useState<string>();
  return (
    <Input
      type="date"
      aria-label={label}
      className="md:w-36"
      value={typed ?? day}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value);
      }}
    />
  );
}

/** On a phone the controls fold away, and each filter in force stays in view. */
export function FilterBar({ state: [filters, setFilters] }: { state: ReturnType<typeof useHistoryFilters> }) {
  const [open, setOpen] = useState(false);
  // Only the browser knows the person's time zone.
  const [isLocal, setIsLocal] = useState(false);
  useEffect(() => setIsLocal(true), []);
  const choices: [Name, all: string, words: Record<string, string>][] = [
    ['status', 'All statuses', STATUS_WORDS],
    ['decision', 'All decisions', DECISION_WORDS],
    ['agent_id', 'All agents', useAgentNames()],
    ['kind', 'All kinds', KIND_WORDS],
    [
      'environment',
      'All environments',
      Object.fromEntries(ENVIRONMENTS.map((name) => [name, humanize(name)])),
    ],
    ['files', 'Any effect', { destroyed: 'Destroyed work', undone: 'Undone' }],
  ];

  function chip(name: Name) {
    const value = filters[name];
    const words = new Map(Object.entries(choices.find(([each]) => each === name)?.[2] ?? {}));
    const isTime = (name === 'since' || name === 'until') && isLocal && dayOf(value);
    const text = isTime ? formatTime(value) : value.replace(/[^,]+/g, (each) => words.get(each) ?? each);
    return (
      <Button
        key={name}
        size="sm"
        icon={X}
        title="Remove this filter"
        className={clsx('max-w-full', words.has(value) && 'md:hidden')}
        onClick={() => setFilters({ [name]: '' })}
      >
        <span className="truncate">
          {LABELS[name]}: {text}
        </span>
      </Button>
    );
  }

  return (
    <>
      <Toolbar className={clsx(!open && 'max-md:hidden')}>
        {choices.map(([name, all, words]) => (
          <Filter
            key={name}
            label={LABELS[name]}
            all={all}
            words={words}
            value={filters[name]}
            onChange={(value) => setFilters({ [name]: value })}
          />
        ))}
        <Filter
          label="Time"
          all="Recent…"
          words={PERIODS}
          value=""
          onChange={(hours) => setFilters({ since: hoursAgo(hours), until: '' })}
        />
        <div className="grid grid-cols-[minmax(0,1fr)_auto_minmax(0,1fr)] items-center gap-2 text-sm text-subtle max-md:w-full">
          <DayInput
            label="From"
            day={isLocal ? dayOf(filters.since) : ''}
            onChange={(day) => setFilters({ since: midnight(day) })}
          />
          to
          <DayInput
            label="To"
            day={isLocal ? dayOf(filters.until, { isEnd: true }) : ''}
            onChange={(day) => setFilters({ until: midnight(day, 1) })}
          />
        </div>
      </Toolbar>
      <Toolbar role="group" aria-label="In force" className={clsx(!isFiltered(filters) && 'md:hidden')}>
        <Button
          size="sm"
          icon={ListFilter}
          className="md:hidden"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          Filters
        </Button>
        {NAMES.filter((name) => filters[name]).map(chip)}
        {isFiltered(filters) && (
          <Button variant="ghost" size="sm" onClick={clearFilters}>
            Reset
          </Button>
        )}
      </Toolbar>
    </>
  );
}
