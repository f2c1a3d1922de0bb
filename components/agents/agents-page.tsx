'use client';

import { Bot } from 'lucide-react';
import { useList } from '@/components/api';
import { useRowKeys } from '@/components/queue/steady-list';
import { Empty, formatCount, Loaded, LoadMore, Page, PageHeader, plural } from '@/components/ui';
import type { Agent } from '@/lib/wire/access';
import { AgentName, LastSeen } from './agent-name';
import { ConnectDialog } from './connect';
import { Installs, Uncovered } from './coverage';
import { ModeSwitch, WouldStop } from './mode';
import { PauseAgent, PauseAll, PausedNotice } from './pause';

const byPerson = (a: Agent, b: Agent) =>
  Number(a.retired) - Number(b.retired) || (a.owner?.name ?? '').localeCompare(b.owner?.name ?? '');

function AgentCard({ agent }: { agent: Agent }) {
  const { requests, stopped, would_stop, spared, undone } = agent.week;
  return (
    <li className="divide-y overflow-hidden rounded-lg border">
      <div className="relative flex flex-wrap items-center gap-x-5 gap-y-3 p-3">
        <AgentName agent={agent}>
          <LastSeen agent={agent} />
          {agent.owner && ` · ${agent.owner.name}`}
        </AgentName>
        <p className="text-right text-subtle text-xs tabular-nums leading-5">
          <span className="block text-fg text-sm">{plural(requests, 'request')}</span>
          {formatCount(stopped)} stopped in 7 days
          {spared + undone > 0 && (
            <span className="block">
              {plural(spared, 'hold')} spared · {plural(undone, 'call')} undone
            </span>
          )}
        </p>
        {!agent.retired && (
          <div className="flex items-center justify-between gap-2 max-lg:w-full">
            <ModeSwitch agent={agent} />
            <PauseAgent agent={agent} />
          </div>
        )}
      </div>
      <Installs installs={agent.installs} />
      {agent.mode !== 'enforce' && would_stop > 0 && <WouldStop agent={agent} limit={3} />}
    </li>
  );
}

export function AgentsPage() {
  const agents = useList('/v1/agents', {}, { live: true });
  useRowKeys();
  return (
    <Page className="gap-5!">
      <PageHeader
        title="Agents"
        description="Start an agent in shadow mode, see what would have been stopped, then enforce."
        actions={
          <>
            <PauseAll />
            <ConnectDialog />
          </>
        }
      />
      <PausedNotice resumable={false} />
      <Loaded query={agents}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Bot} title="No agent is connected">
              One line connects a coding agent. Anything else can use HTTP.
            </Empty>
          ) : (
            <ul className="flex flex-col gap-3">
              {all.toSorted(byPerson).map((agent) => (
                <AgentCard key={agent.id} agent={agent} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {agents.data && <Uncovered agents={agents.data} />}
      <LoadMore list={agents} />
    </Page>
  );
}
