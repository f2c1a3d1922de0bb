'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi, withParams } from '@/components/api';
import { percent } from '@/components/labels/words';
import {
  buttonClass,
  formatCount,
  formatDuration,
  List,
  ListRow,
  Loaded,
  Page,
  PageHeader,
  plural,
  RelativeTime,
  rowLinkClass,
  Section,
  Stat,
  Stats,
  Table,
  Td,
  Th,
} from '@/components/ui';
import type { Oversight, Tally } from '@/lib/wire/oversight';
import { DayChart } from './day-chart';
import { Drills } from './drills';
import { PeriodPicker, usePeriod } from './period';

const duration = (seconds: number | null) => (seconds === null ? '–' : formatDuration(seconds * 1000));
const tenths = (value: number | null) => (value === null ? '–' : formatCount(Math.round(value * 10) / 10));

function Approvals({ by, rows }: { by: string; rows: (Tally & { id: string; name: ReactNode })[] }) {
  const title = `Approvals by ${by.toLowerCase()}`;
  return (
    <Section title={title}>
      <Table label={title} className="tabular-nums">
        <thead>
          <tr>
            <Th>{by}</Th>
            <Th>Votes</Th>
            <Th>Approved</Th>
            <Th>Too quick</Th>
            <Th className="max-md:hidden">Median time</Th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, name, decided, approval_rate, quick, median_seconds }) => (
            <tr key={id}>
              <Td className="wrap-anywhere font-medium">{name}</Td>
              <Td>{formatCount(decided)}</Td>
              <Td>
                <span className="flex items-center gap-2">
                  <span
                    aria-hidden
                    className="h-1.5 w-14 overflow-hidden rounded-full bg-selected max-md:hidden"
                  >
                    <span
                      className="block h-full bg-(--series-1)"
                      style={{ width: percent(approval_rate) }}
                    />
                  </span>
                  {percent(approval_rate)}
                </span>
              </Td>
              <Td className={quick > 0 ? 'text-warn' : undefined}>{formatCount(quick)}</Td>
              <Td className="max-md:hidden">{duration(median_seconds)}</Td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

function QuickApprovals({ quick_approvals, quick_seconds }: Oversight) {
  return (
    <Section
      title="Too quick to have been read"
      description={`Approved within ${quick_seconds} s of arriving, or of the same person's last decision. The latest are listed.`}
    >
      <List>
        {quick_approvals.map(({ request_id, rules, name, seconds, at }) => (
          <ListRow key={request_id + at}>
            <Link
              href={`/requests/${request_id}`}
              prefetch={false}
              className={`${rowLinkClass} min-w-0 flex-1`}
            >
              {name} approved in {tenths(seconds)} s{' '}
              <span className="wrap-anywhere ml-2 text-subtle">{rules.join(', ')}</span>
            </Link>
            <RelativeTime at={at} className="text-subtle text-xs" />
          </ListRow>
        ))}
      </List>
    </Section>
  );
}

function Figures(figures: Oversight) {
  const { actions, interruptions, decided, approved, quick, p90_seconds, days } = figures;
  const rules = figures.rules.map(({ rule_id, ...tally }) => {
    const name = (
      <Link key={rule_id} href={withParams('/history', { rule_id })} prefetch={false} className="link">
        {rule_id}
      </Link>
    );
    return { ...tally, id: rule_id, name };
  });
  return (
    <>
      <Stats>
        <Stat
          label="Interruptions per 100"
          value={tenths(figures.interruptions_per_100)}
          hint={`${formatCount(interruptions)} in ${plural(actions, 'action')}`}
        />
        <Stat
          label="Escalation rate"
          value={percent(figures.escalation_rate)}
          hint="To a model or a person"
        />
        <Stat
          label="Time to decide"
          value={duration(figures.median_seconds)}
          hint={p90_seconds !== null && `Median; 9 in 10 within ${duration(p90_seconds)}`}
        />
        <Stat
          label="Approval rate"
          value={percent(figures.approval_rate)}
          hint={`${formatCount(approved)} of ${plural(decided, 'vote')}`}
        />
        <Stat
          label="Too quick"
          value={quick}
          tone={quick > 0 ? 'warn' : undefined}
          hint={`Approved within ${figures.quick_seconds} s`}
        />
      </Stats>
      <Section title="Day by day" description="Days are in UTC.">
        <div className="grid gap-3 md:grid-cols-2">
          <DayChart
            title="Interruptions per 100 actions"
            days={days}
            measure="interruptions_per_100"
            format={tenths}
          />
          <DayChart title="Escalation rate" days={days} measure="escalation_rate" format={percent} />
          <DayChart title="Median time to decide" days={days} measure="median_seconds" format={duration} />
          <DayChart title="Approval rate" days={days} measure="approval_rate" format={percent} />
        </div>
      </Section>
      {decided > 0 && (
        <div className="grid items-start gap-x-3 gap-y-7 xl:grid-cols-2">
          <Approvals by="Rule" rows={rules} />
          <Approvals by="Person" rows={figures.people} />
        </div>
      )}
      <Drills drills={figures.drills} />
      {quick > 0 && <QuickApprovals {...figures} />}
    </>
  );
}

export function OversightPage() {
  const period = usePeriod();
  const query = useApi('/v1/oversight', period);
  return (
    <Page wide>
      <PageHeader
        title="Oversight"
        description="How often people are interrupted, and whether their approvals mean anything."
        actions={
          <Link href={withParams('/oversight/report', period)} prefetch={false} className={buttonClass()}>
            Printable report
          </Link>
        }
      />
      <PeriodPicker shown={query.data} />
      <Loaded query={query}>{(figures) => <Figures {...figures} />}</Loaded>
    </Page>
  );
}
