'use client';

import { useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { fetchInTenant } from '@/components/api';
import {
  Badge,
  DecisionBadge,
  ErrorState,
  formatCount,
  List,
  ListRow,
  MarkedText,
  Notice,
  plural,
  RelativeTime,
  rowLinkClass,
  Section,
  Stat,
  Stats,
  StatusBadge,
} from '@/components/ui';
import type { JsonObject } from '@/lib/core/json';
import { CHANGE_HEADINGS, followBacktest, JSON_LINES, type Progress } from '@/lib/policy/progress';
import { type Backtest, type BacktestChange, CHANGE_TYPES, type ChangeType } from '@/lib/wire/policy';

export function useBacktest(document: JsonObject | undefined, liveVersion: number) {
  const [progress, setProgress] = useState<Progress>();
  const query = useQuery({
    queryKey: ['/v1/policy/backtest', liveVersion, document],
    enabled: document !== undefined,
    // It reads every stored request, so it runs once for each review, and not whenever the page refreshes its data.
    staleTime: 'static',
    gcTime: 0,
    retry: false,
    async queryFn({ signal }) {
      setProgress(undefined);
      const headers = { 'content-type': 'application/json', accept: JSON_LINES };
      const response = await fetchInTenant('/v1/policy/backtest', {
        method: 'POST',
        headers,
        body: JSON.stringify({ document }),
        signal,
      });
      if (response.ok) return followBacktest(response, setProgress);
      const problem: { detail?: string } = await response.json().catch(() => ({}));
      throw new Error(problem.detail ?? `The server answered ${response.status}.`);
    },
  });
  return { result: query.data, error: query.error, retry: query.refetch, progress };
}

const SHOWN_AT_FIRST = 5;

function ChangeRow({ change }: { change: BacktestChange }) {
  return (
    <ListRow className="flex-wrap gap-y-1">
      <div className="min-w-0 flex-1 basis-56">
        <Link
          href={`/requests/${change.request_id}`}
          prefetch={false}
          className={`${rowLinkClass} line-clamp-2`}
        >
          <MarkedText
            text={change.text || change.kind}
            prose={change.kind === 'answer' || change.kind === 'run'}
          />
        </Link>
        <p className="mt-1 flex flex-wrap items-center gap-x-2 text-subtle text-xs">
          <StatusBadge status={change.status} />
          {change.labelled_risky && <Badge tone="danger">Labelled risky</Badge>}
          <span className="wrap-anywhere">{change.agent}</span>
          <RelativeTime at={change.created_at} />
        </p>
      </div>
      <span className="flex items-center gap-1.5">
        {change.before.decision === change.after.decision ? (
          <StatusBadge status={change.before.status} />
        ) : (
          <DecisionBadge decision={change.before.decision} />
        )}
        <ArrowRight aria-label="becomes" className="size-3.5 text-subtle" />
        {change.before.decision === change.after.decision ? (
          <StatusBadge status={change.after.status} />
        ) : (
          <DecisionBadge decision={change.after.decision} />
        )}
      </span>
    </ListRow>
  );
}

function ChangeList({ type, result }: { type: ChangeType; result: Backtest }) {
  const [all, setAll] = useState(false);
  const changes = result.changes.filter((change) => change.type === type);
  const count = result.counts[type];
  return (
    <Section title={`${CHANGE_HEADINGS[type]} (${formatCount(count)})`}>
      <List>
        {(all ? changes : changes.slice(0, SHOWN_AT_FIRST)).map((change) => (
          <ChangeRow key={change.request_id} change={change} />
        ))}
      </List>
      {!all && changes.length > SHOWN_AT_FIRST && (
        <button type="button" className="link w-fit text-sm" onClick={() => setAll(true)}>
          {count > changes.length ? `Show the newest ${changes.length}` : 'Show all'}
        </button>
      )}
    </Section>
  );
}

function Running({ progress }: { progress?: Progress }) {
  const percent = Math.floor((progress?.fraction ?? 0) * 100);
  return (
    <div className="flex flex-col gap-2 rounded-lg border p-4 text-sm">
      <p className="text-muted">
        Judging past requests again{progress && `: ${formatCount(progress.judged)} so far`}
      </p>
      <div
        role="progressbar"
        aria-label="Back-test"
        aria-valuenow={percent}
        className="h-1.5 overflow-hidden rounded-full bg-hover"
      >
        <div className="h-full bg-fg transition-[width]" style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}

export function BacktestView({ result, error, retry, progress }: ReturnType<typeof useBacktest>) {
  if (error) return <ErrorState error={error} retry={retry} />;
  if (!result) return <Running progress={progress} />;
  const { counts, judged, changed, skipped, without_model } = result;
  return (
    <>
      <Stats>
        <Stat label="Judged again" value={judged} hint={skipped > 0 && `${formatCount(skipped)} erased`} />
        <Stat
          label="Risky, now allowed"
          value={counts.risky_allowed}
          tone={counts.risky_allowed > 0 ? 'danger' : undefined}
        />
        <Stat label="Interruptions saved" value={counts.interruption_saved} />
        <Stat label="Newly stopped" value={counts.newly_stopped} />
      </Stats>
      {changed === 0 && (
        <Notice tone={judged > 0 ? 'ok' : 'neutral'}>
          {judged > 0
            ? 'No past request would have gone differently.'
            : 'There are no requests to test it on yet.'}
        </Notice>
      )}
      {without_model > 0 && (
        <Notice>
          {plural(without_model, 'request')} would have gone to a sensor or reviewer. A back-test calls no
          model, so they count as held.
        </Notice>
      )}
      {CHANGE_TYPES.filter((type) => counts[type] > 0).map((type) => (
        <ChangeList key={type} type={type} result={result} />
      ))}
    </>
  );
}
