'use client';

import { Bar, BarChart, CartesianGrid, Legend, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { chart, formatDay } from '@/components/ui';
import type { IdentitySummary } from '@/lib/wire/answers';

const DAY_MS = 86_400_000;
const NAMED_AGENTS = 4;

type Counts = IdentitySummary['counts'];

export const totalOf = (counts: Counts) => counts.reduce((sum, count) => sum + count.requests, 0);

/** Agents with warnings, the most warned first. */
export function agentsIn(counts: Counts) {
  const agents = new Map(counts.map(({ agent }) => [agent.id, agent]));
  return [...agents.values()]
    .map((agent) => ({ ...agent, counts: counts.filter((count) => count.agent.id === agent.id) }))
    .sort((a, b) => totalOf(b.counts) - totalOf(a.counts));
}

export function IdentityChart({ counts, days }: { counts: Counts; days: number }) {
  const agents = agentsIn(counts);
  const others = agents.slice(NAMED_AGENTS).flatMap((agent) => agent.counts);
  const series = [
    ...agents.slice(0, NAMED_AGENTS),
    ...(others.length > 0 ? [{ id: 'others', name: 'Others', counts: others }] : []),
  ];
  const data = Array.from({ length: days }, (_, index) => {
    const day = new Date(Date.now() - (days - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    const totals = series.map(({ id, counts: own }) => [
      id,
      totalOf(own.filter((count) => count.day === day)),
    ]);
    return { day: formatDay(day), ...Object.fromEntries(totals) };
  });
  return (
    <figure aria-label="Warnings for each day, by agent" className="h-52 text-xs">
      <ResponsiveContainer>
        <BarChart data={data} margin={{ left: -24, top: 4 }}>
          <CartesianGrid {...chart.grid} />
          <XAxis {...chart.axis} dataKey="day" minTickGap={32} />
          <YAxis {...chart.axis} allowDecimals={false} />
          <Tooltip {...chart.tooltip} />
          <Legend
            iconType="circle"
            iconSize={8}
            formatter={(name) => <span className="text-muted">{name}</span>}
          />
          {series.map(({ id, name }, index) => (
            <Bar
              key={id}
              dataKey={id}
              name={name}
              stackId="day"
              fill={chart.series[index]}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      </ResponsiveContainer>
    </figure>
  );
}
