'use client';

import { CheckCheck } from 'lucide-react';
import { useEffect } from 'react';
import { AgentName } from '@/components/agents/agent-name';
import { PauseAgent, PauseAll, PausedNotice } from '@/components/agents/pause';
import { useApi, useList, useMe, withParams } from '@/components/api';
import { NothingWaiting } from '@/components/queue/nothing-waiting';
import { RequestList } from '@/components/queue/request-list';
import { useRowKeys } from '@/components/queue/steady-list';
import { useHeld, Waiting } from '@/components/queue/waiting';
import { useWaitingCount } from '@/components/shell/waiting-count';
import { PushOffer } from '@/components/team/notifications-page';
import {
  Button,
  ButtonLink,
  formatCount,
  List,
  ListRow,
  Loaded,
  LoadMore,
  Page,
  PageHeader,
  RelativeTime,
  Section,
  Stat,
  Stats,
} from '@/components/ui';
import type { Activity } from '@/lib/wire/check-in';
import { useLastLook } from './last-look';

type Count = Exclude<keyof Activity, 'agent_id'>;

const COUNT_WORDS: [Count, string][] = [
  ['went_ahead', 'went ahead'],
  ['would_stop', 'of them risky'],
  ['not_run_yet', 'cleared but not run'],
  ['held', 'held'],
  ['blocked', 'blocked'],
  ['denied', 'denied'],
  ['returned', 'returned'],
  ['lapsed', 'expired or withdrawn'],
];

function summaryOf(activity: Activity | undefined): string {
  if (!activity) return 'Nothing new';
  return COUNT_WORDS.filter(([count]) => activity[count] > 0)
    .map(([count, words]) => `${formatCount(activity[count])} ${words}`)
    .join(', ');
}

function Blocked({ since }: { since: string }) {
  const filter = { status: 'blocked', since };
  const blocked = useList('/v1/requests', { ...filter, limit: 5 });
  if (!blocked.data?.length) return null;
  const all = (
    <ButtonLink href={withParams('/history', filter)} variant="ghost" size="sm">
      See all
    </ButtonLink>
  );
  return (
    <Section title="Blocked" actions={blocked.hasNextPage && all}>
      <RequestList requests={blocked.data} />
    </Section>
  );
}

export function CheckInPage() {
  const { since, isFirstLook, sawUpTo, startAfresh } = useLastLook();
  const checkIn = useApi(
    '/v1/check-in',
    { since },
    { live: true, enabled: since !== null, refetchInterval: 60_000 },
  );
  const agents = useList('/v1/agents');
  const held = useHeld({ limit: 20 });
  const waiting = useWaitingCount(useMe().mine_only);
  useRowKeys();

  const now = checkIn.data?.now;
  useEffect(() => {
    if (now) sawUpTo(now);
  }, [now, sawUpTo]);

  const total = (count: Count) => checkIn.data?.agents.reduce((sum, activity) => sum + activity[count], 0);
  return (
    <Page className="gap-6!">
      <PageHeader
        title="Check-in"
        description={
          isFirstLook ? (
            'The last 24 hours'
          ) : (
            <>
              Since you last looked
              {since && (
                <>
                  , <RelativeTime at={since} />
                </>
              )}
            </>
          )
        }
        actions={<PauseAll />}
      />
      <PausedNotice resumable={false} />
      <PushOffer />
      <Stats>
        <Stat label="Waiting" value={waiting ?? '–'} tone={waiting ? 'warn' : undefined} />
        <Stat label="Went ahead" value={total('went_ahead') ?? '–'} />
        <Stat
          label="Blocked"
          value={total('blocked') ?? '–'}
          tone={total('blocked') ? 'danger' : undefined}
        />
      </Stats>
      <Loaded query={held}>
        {(requests) =>
          requests.length > 0 ? <Waiting held={held} /> : <NothingWaiting stale={held.isError} />
        }
      </Loaded>
      {agents.data && agents.data.length > 0 && (
        <Section
          title="What each agent did"
          actions={
            <Button
              variant="ghost"
              size="sm"
              icon={CheckCheck}
              disabled={!now}
              onClick={() => now && startAfresh(now)}
            >
              Mark as seen
            </Button>
          }
        >
          <Loaded query={checkIn}>
            {({ agents: activities }) => (
              <List>
                {agents.data.map((agent) => (
                  <ListRow key={agent.id}>
                    <AgentName agent={agent}>
                      {summaryOf(activities.find(({ agent_id }) => agent_id === agent.id))}
                    </AgentName>
                    <PauseAgent agent={agent} />
                  </ListRow>
                ))}
              </List>
            )}
          </Loaded>
          <LoadMore list={agents} />
        </Section>
      )}
      {since && <Blocked since={since} />}
    </Page>
  );
}
