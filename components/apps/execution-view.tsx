'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api';
import { JsonDiff, JsonView, Loaded, MarkedText, Notice, Section } from '@/components/ui';
import type { Execution } from '@/lib/wire/apps';
import type { Check, Frame } from '@/lib/wire/frames';
import { CheckBadge } from './badges';
import { FrameView } from './frame-view';

const FOLLOW_EVERY_MS = 2000;

function Conditions({ title, checks }: { title: string; checks: Check[] }) {
  if (checks.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="flex flex-col gap-2 text-sm">
        {[...new Map(checks.map((check) => [check.condition, check])).values()].map(
          ({ condition, result, note }) => (
            <li key={condition} className="grid grid-cols-[5.25rem_minmax(0,1fr)] gap-x-2">
              <CheckBadge result={result} />
              <div>
                <MarkedText text={condition} />
                {note && <MarkedText text={note} prose className="block text-subtle text-xs" />}
              </div>
            </li>
          ),
        )}
      </ul>
    </Section>
  );
}

function Figure({ label, frame, children }: { label: string; frame: Frame; children: ReactNode }) {
  return (
    <figure aria-label={`Frame ${label.toLowerCase()}`} className="flex min-w-0 flex-col gap-1.5">
      <figcaption className="flex flex-wrap items-baseline gap-x-2 text-subtle text-xs">
        <span className="font-medium text-fg">{label}</span>
        <MarkedText text={frame.route ?? frame.id} />
      </figcaption>
      {children}
    </figure>
  );
}

function Progress({ execution }: { execution: Execution }) {
  const { status, claimed_at, error, postconditions, output_fault } = execution;
  if (status === 'executing') {
    return (
      <Notice tone="info" title={claimed_at ? 'The app is running it' : 'Waiting for the app to claim it'} />
    );
  }
  if (status === 'unknown') {
    return (
      <Notice tone="warn" title="Outcome unknown">
        The app claimed this and has not reported. It may have run, and it will not be sent again. Check in
        the app.
      </Notice>
    );
  }
  if (status === 'failed') {
    return (
      <Notice tone="danger" title="The app reported a failure">
        <MarkedText text={error ?? ''} prose />
      </Notice>
    );
  }
  if (status !== 'completed') return null;
  const unmet = postconditions.some(({ result }) => result === 'failed');
  if (!unmet && !output_fault) return <Notice tone="ok" title="The app ran it" />;
  return (
    <Notice tone="warn" title="The app reported success, but not as its contract promises">
      <MarkedText text={output_fault ?? 'A postcondition does not hold.'} prose />
    </Notice>
  );
}

/** The frames before and after an action, with its target marked, the state's diff and the conditions' results. */
function ExecutionView({ execution }: { execution: Execution }) {
  const { frame_before: before, frame_after: after, target, moved_on } = execution;
  const later = after ?? moved_on?.frame;
  return (
    <div className="@container flex min-w-0 flex-col gap-5">
      <Progress execution={execution} />
      {moved_on && (
        <Notice tone="warn" title="The app has moved on since this was asked">
          {moved_on.offered
            ? 'Approving judges it again, on the present frame.'
            : 'The present frame does not offer this action, so approving would block it.'}
        </Notice>
      )}
      {before && (
        <div className={later ? 'grid @xl:grid-cols-2 grid-cols-1 gap-3' : undefined}>
          <Figure label="Before" frame={before}>
            <FrameView frame={before} targetId={target?.id} />
          </Figure>
          {later && (
            <Figure label={after ? 'After' : 'Now'} frame={later}>
              <FrameView frame={later} since={before} />
            </Figure>
          )}
        </div>
      )}
      <Conditions
        title={moved_on ? 'Preconditions now' : 'Preconditions'}
        checks={(moved_on ?? execution).preconditions}
      />
      <Conditions title="Postconditions" checks={execution.postconditions} />
      {later && (before?.state || later.state) && (
        <Section title="State">
          <JsonDiff
            before={before?.state ?? {}}
            after={later.state ?? {}}
            beforeLabel="Before"
            afterLabel={after ? 'After' : 'Now'}
          />
        </Section>
      )}
      {!later && before?.state && (
        <details className="text-sm">
          <summary className="mb-2 w-fit cursor-pointer font-semibold">State</summary>
          <JsonView value={before.state} />
        </details>
      )}
      {execution.status === 'completed' && (
        <Section title="Output">
          <JsonView value={execution.output} />
        </Section>
      )}
    </div>
  );
}

/** Loads a request's execution, and follows it while it waits or the app has it. */
export function RequestExecution({ requestId, follow }: { requestId: string; follow?: boolean }) {
  const query = useApi(`/v1/requests/${requestId}/execution`, undefined, {
    refetchInterval: follow ? FOLLOW_EVERY_MS : undefined,
  });
  return <Loaded query={query}>{(execution) => <ExecutionView execution={execution} />}</Loaded>;
}
