'use client';

import clsx from 'clsx';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type MouseEvent, useEffect, useRef } from 'react';
import { useFilters } from '@/components/api';
import { StepDot } from '@/components/request/timeline';
import { CopyButton, formatDuration, IconButton, plural, Section, useShortcut } from '@/components/ui';
import type { TraceStep } from '@/lib/wire/traces';
import { StepDetail } from './step-detail';

function sinceStart(step: TraceStep, first: TraceStep): string {
  const ms = Date.parse(step.at) - Date.parse(first.at);
  if (ms <= 0) return '';
  return ms < 1000 ? `+${ms} ms` : `+${formatDuration(ms)}`;
}

const opensElsewhere = (event: MouseEvent) => event.metaKey || event.ctrlKey || event.shiftKey;

/** The timeline beside its chosen step, which lives in the URL. */
export function Stepper({ steps, omitted }: { steps: TraceStep[]; omitted: number }) {
  const [params, setParams] = useFilters('step');
  const at = Math.max(
    0,
    steps.findIndex(({ id }) => id === params.step),
  );
  const [first, current, previous, next] = [steps[0], steps[at], steps[at - 1], steps[at + 1]];
  const show = (step?: TraceStep) => step && setParams({ step: step.id });
  useShortcut('j', () => show(next), { repeat: true });
  useShortcut('k', () => show(previous), { repeat: true });
  // On a phone the chosen step lies below the whole timeline.
  const heading = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    if (params.step) heading.current?.scrollIntoView({ block: 'nearest' });
  }, [params.step]);
  if (!first || !current) return null;

  return (
    <div className="grid items-start gap-5 lg:grid-cols-[18rem_minmax(0,1fr)] lg:gap-8">
      <nav aria-label="Steps" className="min-w-0 rounded-lg border p-1">
        <ol>
          {steps.map((step) => (
            <li key={step.id}>
              <a
                href={`?step=${step.id}`}
                aria-current={step === current ? 'step' : undefined}
                onClick={(event) => {
                  if (opensElsewhere(event)) return;
                  event.preventDefault();
                  show(step);
                }}
                className={clsx(
                  'flex min-h-8 items-center gap-2.5 rounded-md px-2.5 py-1 text-sm -outline-offset-2 max-md:min-h-10',
                  step === current ? 'bg-selected font-medium' : 'text-muted hover:bg-hover hover:text-fg',
                )}
              >
                <StepDot step={{ label: step.title, tone: step.tone }} />
                <span className="wrap-anywhere min-w-0 flex-1">{step.title}</span>
                <span className="whitespace-nowrap font-normal text-muted text-xs">
                  {sinceStart(step, first)}
                </span>
              </a>
            </li>
          ))}
        </ol>
        {omitted > 0 && (
          <p className="px-2.5 py-1 text-subtle text-xs">
            {plural(omitted, 'entry', 'entries')} in the middle not shown. The ledger's export has them.
          </p>
        )}
      </nav>
      <Section
        title={
          <span
            ref={heading}
            aria-live="polite"
            className="wrap-anywhere scroll-mt-20 scroll-mb-[50vh] text-base"
          >
            {current.title}
          </span>
        }
        actions={
          <>
            <span className="text-subtle text-xs">
              {at + 1} of {steps.length}
            </span>
            <IconButton
              size="sm"
              icon={ChevronUp}
              label="Previous step"
              disabled={!previous}
              onClick={() => show(previous)}
            />
            <IconButton
              size="sm"
              icon={ChevronDown}
              label="Next step"
              disabled={!next}
              onClick={() => show(next)}
            />
            <CopyButton
              text={new URL(`?step=${current.id}`, window.location.href).href}
              label="Copy a link to this step"
            />
          </>
        }
      >
        <StepDetail step={current} steps={steps} />
      </Section>
    </div>
  );
}
