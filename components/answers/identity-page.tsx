'use client';

import { ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import { useApi, useFilters, useList } from '@/components/api';
import {
  Badge,
  Empty,
  List,
  ListRow,
  Loaded,
  LoadMore,
  MarkedText,
  Page,
  PageHeader,
  RelativeTime,
  rowLinkClass,
  Section,
  Select,
  StatusBadge,
  Table,
  Td,
  Th,
  Toolbar,
} from '@/components/ui';
import { IDENTITY_FLAGS } from '@/lib/wire/answer-trace';
import type { FlaggedRequest, IdentitySummary } from '@/lib/wire/answers';
import { FilterSelect } from './filter-select';
import { agentsIn, IdentityChart, totalOf } from './identity-chart';
import { FLAG_WORDS } from './words';

const PERIODS = [7, 30, 90];

function ByAgent({ counts }: IdentitySummary) {
  return (
    <Table label="Warnings by agent">
      <thead>
        <tr>
          <Th>Agent</Th>
          {IDENTITY_FLAGS.map((flag) => (
            <Th key={flag} className="text-right max-md:hidden">
              {FLAG_WORDS[flag].name}
            </Th>
          ))}
          <Th className="text-right">In all</Th>
        </tr>
      </thead>
      <tbody>
        {agentsIn(counts).map((agent) => (
          <tr key={agent.id}>
            <Td>
              <Link className="link" href={`/agents/${agent.id}`}>
                {agent.name}
              </Link>
            </Td>
            {IDENTITY_FLAGS.map((flag) => (
              <Td key={flag} className="text-right max-md:hidden">
                {totalOf(agent.counts.filter((count) => count.flag === flag))}
              </Td>
            ))}
            <Td className="text-right font-medium">{totalOf(agent.counts)}</Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function FlaggedRow({
  flagged: { request_id, agent, status, created_at, warnings },
}: {
  flagged: FlaggedRequest;
}) {
  return (
    <ListRow className="py-3">
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div className="flex flex-wrap items-center gap-2">
          <Link href={`/requests/${request_id}`} className={`${rowLinkClass} font-medium`}>
            {agent.name}
          </Link>
          <span className="flex-1 text-subtle text-xs">
            <RelativeTime at={created_at} />
          </span>
          <StatusBadge status={status} />
        </div>
        {[...warnings.entries()].map(([position, { flag, quote }]) => (
          <p key={position} className="flex flex-wrap items-baseline gap-x-2 gap-y-1">
            <Badge tone="warn">{FLAG_WORDS[flag].name}</Badge>
            <MarkedText text={quote} prose />
          </p>
        ))}
        {warnings[0] && <p className="text-subtle text-xs">{FLAG_WORDS[warnings[0].flag].nextStep}</p>}
      </div>
    </ListRow>
  );
}

export function IdentityPage() {
  const [filters, setFilters] = useFilters('agent_id', 'flag', 'days');
  const days = PERIODS.find((period) => String(period) === filters.days) ?? 30;
  const query = { ...filters, days };
  const agents = useList('/v1/agents');
  const summary = useApi('/v1/identity/summary', query, { live: true });
  const flagged = useList('/v1/identity/warnings', query, { live: true });
  return (
    <Page>
      <PageHeader
        title="Identity"
        description="Where an agent said who you are, decided for you, crossed a boundary or meant to remember without asking."
      />
      <Toolbar>
        <FilterSelect
          label="Agent"
          all="All agents"
          options={agents.data?.map(({ id, name }) => [id, name]) ?? []}
          value={filters.agent_id}
          onChange={(agent_id) => setFilters({ agent_id })}
        />
        <FilterSelect
          label="Warning"
          all="All warnings"
          options={IDENTITY_FLAGS.map((flag) => [flag, FLAG_WORDS[flag].name])}
          value={filters.flag}
          onChange={(flag) => setFilters({ flag })}
        />
        <Select
          aria-label="Period"
          value={days}
          onChange={(event) => setFilters({ days: event.target.value })}
        >
          {PERIODS.map((period) => (
            <option key={period} value={period}>
              Last {period} days
            </option>
          ))}
        </Select>
      </Toolbar>
      <Loaded query={summary}>
        {({ counts }) =>
          counts.length === 0 ? (
            <Empty
              icon={ShieldCheck}
              title={filters.agent_id || filters.flag ? 'No warnings match' : 'No warnings'}
            >
              Every answer and memory write is read for claims about you. None was found in the last {days}{' '}
              days.
            </Empty>
          ) : (
            <>
              <Section title="Over time">
                <IdentityChart counts={counts} days={days} />
                <ByAgent counts={counts} />
              </Section>
              <Section title="What was said">
                <Loaded query={flagged}>
                  {(items) => (
                    <List>
                      {items.map((item) => (
                        <FlaggedRow key={item.request_id} flagged={item} />
                      ))}
                    </List>
                  )}
                </Loaded>
                <LoadMore list={flagged} />
              </Section>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
