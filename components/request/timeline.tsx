import clsx from 'clsx';
import { formatTime, MarkedText, TONE_TEXT } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { type Step, timelineOf } from './progress';

export function StepDot({ step, className }: { step: Step; className?: string }) {
  return (
    <span
      className={clsx(
        'size-2 shrink-0 rounded-full border-[1.5px] border-current',
        TONE_TEXT[step.tone],
        step.pending ? 'bg-surface' : 'bg-current',
        className,
      )}
    />
  );
}

export function Timeline({ request }: { request: GateRequest }) {
  return (
    <ol className="text-sm">
      {timelineOf(request).map((step) => (
        <li
          key={`${step.label} ${step.at}`}
          className="relative flex gap-3 pb-2.5 not-last:before:absolute not-last:before:top-4 not-last:before:-bottom-1 not-last:before:left-[3.5px] not-last:before:w-px not-last:before:bg-line-strong last:pb-0"
        >
          <StepDot step={step} className="mt-1.5" />
          <div className="flex min-w-0 flex-1 flex-wrap justify-between gap-x-3">
            <span className={clsx('wrap-anywhere', step.pending && 'text-muted')}>{step.label}</span>
            {step.at && (
              <time dateTime={step.at} className="text-subtle text-xs leading-5">
                {formatTime(step.at)}
              </time>
            )}
            {step.note && <MarkedText prose text={step.note} className="basis-full text-muted" />}
          </div>
        </li>
      ))}
    </ol>
  );
}
