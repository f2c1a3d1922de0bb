'use client';

import { BellRing } from 'lucide-react';
import { PausedNotice } from '@/components/agents/pause';
import { useFilters, useList, useMe } from '@/components/api';
import { useDesktopNotifications } from '@/components/shell/desktop-notifications';
import { useWaitingCount } from '@/components/shell/waiting-count';
import {
  Badge,
  Button,
  ButtonLink,
  Loaded,
  Page,
  PageHeader,
  SearchInput,
  Section,
  Toolbar,
} from '@/components/ui';
import { AgentFilter, isFiltered, KindFilter, NoMatches } from './filters';
import { NothingWaiting } from './nothing-waiting';
import { RequestList } from './request-list';
import { useRowKeys } from './steady-list';
import { NOT_HELD, useHeld, Waiting } from './waiting';
import { MineSwitch, OthersWaiting } from './whose';

export function QueuePage() {
  const [filters, setFilters] = useFilters('q', 'agent_id', 'kind');
  const held = useHeld(filters);
  const recent = useList('/v1/requests', { ...filters, status: NOT_HELD, limit: 8 }).data ?? [];
  const count = useWaitingCount(useMe().mine_only);
  const notifications = useDesktopNotifications();
  useRowKeys(held);

  return (
    <Page className="gap-5!">
      <PageHeader
        title="Queue"
        badges={count ? <Badge tone="warn">{count} waiting</Badge> : null}
        actions={
          notifications.permission === 'default' && (
            <Button
              size="sm"
              icon={BellRing}
              className="max-md:hidden"
              onClick={() => notifications.turn(true)}
            >
              Notify me of new holds
            </Button>
          )
        }
      />
      <Toolbar>
        <SearchInput label="Search the queue" value={filters.q} onChange={(q) => setFilters({ q })} />
        <span className={filters.agent_id || filters.kind ? 'contents' : 'contents max-md:hidden'}>
          <AgentFilter value={filters.agent_id} onChange={(agent_id) => setFilters({ agent_id })} />
          <KindFilter value={filters.kind} onChange={(kind) => setFilters({ kind })} />
        </span>
        <MineSwitch />
      </Toolbar>
      <PausedNotice />
      <Loaded query={held}>
        {(requests) => {
          if (requests.length > 0) return <Waiting held={held} />;
          return isFiltered(filters) ? (
            <NoMatches />
          ) : (
            <OthersWaiting>
              <NothingWaiting stale={held.isError} />
            </OthersWaiting>
          );
        }}
      </Loaded>
      {recent.length > 0 && (
        <Section
          title="Recent"
          className="mt-2"
          actions={
            <ButtonLink href="/history" variant="ghost" size="sm">
              See all
            </ButtonLink>
          }
        >
          <RequestList requests={recent} query={{ ...filters, status: NOT_HELD }} />
        </Section>
      )}
    </Page>
  );
}
