'use client';

import { useState } from 'react';
import { useFilters } from '@/components/api';
import { Input, Segmented, Toolbar } from '@/components/ui';

const PERIODS = ['7', '30', '90'].map((value) => ({ value, label: `${value} days` }));

/** The period in the page's address, as the routes take it. */
export function usePeriod() {
  const [{ days, from, to }] = useFilters('days', 'from', 'to');
  return { days: days || '30', from: from || undefined, to: to || undefined };
}

/** `shown` is the period that the server made of the choice. */
export function PeriodPicker({ shown }: { shown?: { from: string; to: string } }) {
  const [chosen, choose] = useFilters('days', 'from', 'to');
  // A half-typed date stays in its field, and out of the address.
  const [typed, setTyped] = useState<{ from?: string; to?: string }>({});
  const dates = { from: chosen.from || shown?.from || '', to: chosen.to || shown?.to || '' };
  const date = (end: 'from' | 'to', label: string) => (
    <Input
      type="date"
      aria-label={label}
      className="w-auto!"
      value={typed[end] ?? dates[end]}
      onChange={({ target: { value } }) => {
        setTyped({ ...typed, [end]: value });
        if (value >= '1970') choose({ ...dates, [end]: value, days: '' });
      }}
    />
  );
  return (
    <Toolbar className="print:hidden">
      <Segmented
        label="Period"
        options={PERIODS}
        value={chosen.from || chosen.to ? undefined : chosen.days || '30'}
        onChange={(days) => {
          setTyped({});
          choose({ days, from: '', to: '' });
        }}
      />
      <div className="flex items-center gap-2 text-sm text-subtle">
        {date('from', 'First day')} to {date('to', 'Last day')}
      </div>
    </Toolbar>
  );
}
