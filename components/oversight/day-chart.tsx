'use client';

import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { chart, formatDay, Panel } from '@/components/ui';
import type { Oversight } from '@/lib/wire/oversight';

interface DayChartProps {
  title: string;
  days: Oversight['days'];
  measure: Exclude<keyof Oversight['days'][number], 'day'>;
  format: (value: number) => string;
}

export function DayChart({ title, days, measure, format }: DayChartProps) {
  return (
    <Panel className="flex flex-col gap-3">
      <h3 className="font-medium text-sm">{title}</h3>
      {days.every((day) => day[measure] === null) ? (
        <p className="grid h-36 place-items-center text-sm text-subtle">Nothing in this period</p>
      ) : (
        <figure aria-label={`${title}, for each day`} className="h-36 text-xs">
          <ResponsiveContainer>
            <BarChart data={days} margin={{ top: 6, bottom: -6 }}>
              <CartesianGrid {...chart.grid} />
              <XAxis {...chart.axis} dataKey="day" minTickGap={32} tickFormatter={formatDay} />
              <YAxis {...chart.axis} width={52} tickCount={3} tickFormatter={format} />
              <Tooltip {...chart.tooltip} formatter={(value) => format(Number(value))} />
              <Bar
                dataKey={measure}
                name={title}
                fill={chart.series[0]}
                radius={[2, 2, 0, 0]}
                maxBarSize={28}
                isAnimationActive={false}
              />
            </BarChart>
          </ResponsiveContainer>
        </figure>
      )}
    </Panel>
  );
}
