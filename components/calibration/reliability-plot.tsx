'use client';

import {
  CartesianGrid,
  ReferenceLine,
  ResponsiveContainer,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
  ZAxis,
} from 'recharts';
import { percent } from '@/components/labels/words';
import { chart, Panel, plural } from '@/components/ui';
import type { QuestionScore } from '@/lib/wire/calibration';

const AXIS = {
  ...chart.axis,
  tickMargin: 6,
  type: 'number' as const,
  domain: [0, 1],
  ticks: [0, 0.5, 1],
  tickFormatter: percent,
};

export function ReliabilityPlot({
  name,
  score: { n, brier, ece, bins },
}: {
  name: string;
  score: QuestionScore;
}) {
  return (
    <Panel className="flex flex-col gap-2">
      <div>
        <h3 className="font-medium text-sm">{name}</h3>
        <p className="text-subtle text-xs tabular-nums leading-5">
          {brier !== null && ece !== null && `Brier ${brier.toFixed(3)} · ECE ${ece.toFixed(3)} · `}
          {plural(n, 'label')}
        </p>
      </div>
      {brier === null ? (
        <p className="grid h-44 place-items-center text-sm text-subtle">Not enough labels</p>
      ) : (
        <figure aria-label={`Reliability of ${name}`} className="h-44 text-xs">
          <ResponsiveContainer>
            <ScatterChart margin={{ left: -10, top: 10, right: 16, bottom: 0 }}>
              <CartesianGrid {...chart.grid} />
              <XAxis {...AXIS} dataKey="predicted" name="The sensor said" />
              <YAxis {...AXIS} dataKey="observed" name="It was so" />
              <ZAxis dataKey="n" name="Labels" domain={[0, n]} range={[24, 320]} />
              <ReferenceLine
                segment={[
                  { x: 0, y: 0 },
                  { x: 1, y: 1 },
                ]}
                stroke={chart.tone.neutral}
                strokeDasharray="4 4"
              />
              <Tooltip
                {...chart.tooltip}
                formatter={(value, label) => (label === 'Labels' ? value : percent(Number(value)))}
              />
              <Scatter data={bins} fill={chart.series[0]} fillOpacity={0.85} isAnimationActive={false} />
            </ScatterChart>
          </ResponsiveContainer>
        </figure>
      )}
    </Panel>
  );
}
