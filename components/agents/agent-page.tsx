'use client';

import { useParams } from 'next/navigation';
import { AgentRecordPanel } from '@/components/answers/agent-record';
import { useApi, useCan, useList, withParams } from '@/components/api';
import { RequestList } from '@/components/queue/request-list';
import { KeyTable } from '@/components/settings/key-table';
import {
  ButtonLink,
  Empty,
  Loaded,
  Page,
  PageHeader,
  RelativeTime,
  Section,
  Stat,
  Stats,
} from '@/components/ui';
import type { Agent } from '@/lib/wire/access';
import { AgentBadges, LastSeen } from './agent-name';
import { Installs } from './coverage';
import { MODE_HINTS, ModeSwitch, WouldStop } from './mode';
import { HandOver, Retire } from './ownership';
import { PauseAgent, PausedNotice } from './pause';

const BACK = { href: '/agents', label: 'Agents' };

function AgentDetail({ agent }: { agent: Agent }) {
  const recent = useList('/v1/requests', { agent_id: agent.id, limit: 8 });
  const canRead = useCan('read');
  const keys = useList('/v1/keys').data?.filter(({ agent_id }) => agent_id === agent.id) ?? [];
  return (
    <>
      <PageHeader
        title={agent.name}
        back={BACK}
        badges={<AgentBadges agent={agent} />}
        description={
          <>
            <LastSeen agent={agent} /> · Connected <RelativeTime at={agent.created_at} />
            {agent.owner && ` · Works for ${agent.owner.name}`}
          </>
        }
        actions={
          <>
            <HandOver agent={agent} />
            <Retire agent={agent} />
            <PauseAgent agent={agent} />
          </>
        }
      />
      <PausedNotice />
      <Stats>
        <Stat label="Requests" value={agent.week.requests} hint="Last 7 days" />
        <Stat label="Stopped" value={agent.week.stopped} hint="Held, returned or blocked" />
        <Stat label="Would have stopped" value={agent.week.would_stop} hint="In shadow or warn mode" />
        <Stat label="Holds spared" value={agent.week.spared} hint="Nobody's work was at stake" />
        <Stat label="Calls undone" value={agent.week.undone} hint="With doorward undo" />
      </Stats>
      <Section title="Mode" description={MODE_HINTS[agent.mode]} actions={<ModeSwitch agent={agent} />}>
        {agent.mode !== 'enforce' && (
          <div className="overflow-hidden rounded-lg border">
            <WouldStop agent={agent} limit={6} />
          </div>
        )}
      </Section>
      {agent.installs.length > 0 && (
        <Section title="Machines">
          <div className="rounded-lg border">
            <Installs installs={agent.installs} />
          </div>
        </Section>
      )}
      {canRead && <AgentRecordPanel agent={agent} />}
      <Section
        title="Recent requests"
        actions={
          <ButtonLink href={withParams('/history', { agent_id: agent.id })} variant="ghost" size="sm">
            See all
          </ButtonLink>
        }
      >
        <Loaded query={recent}>
          {(requests) =>
            requests.length > 0 ? (
              <RequestList requests={requests} />
            ) : (
              <Empty title="It has proposed nothing yet" />
            )
          }
        </Loaded>
      </Section>
      {keys.length > 0 && (
        <Section title="Keys">
          <KeyTable keys={keys} />
        </Section>
      )}
    </>
  );
}

export function AgentPage() {
  const { id } = useParams<{ id: string }>();
  const agent = useApi(`/v1/agents/${encodeURIComponent(id)}`, {}, { live: true });
  return (
    <Page>
      {!agent.data && <PageHeader title="Agent" back={BACK} />}
      <Loaded query={agent}>{(data) => <AgentDetail agent={data} />}</Loaded>
    </Page>
  );
}
