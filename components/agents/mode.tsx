'use client';

import { ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import { useMemo, useState } from 'react';
import { api, useAction, useCan, useList, useMe, withParams } from '@/components/api';
import { RequestRow } from '@/components/request/request-row';
import { Button, Confirm, List, MODE_WORDS, ModeBadge, plural, Segmented } from '@/components/ui';
import { DECISIONS, MODES, type Mode, strictestMode } from '@/lib/core/vocabulary';
import type { Agent } from '@/lib/wire/access';

export const MODE_OPTIONS = MODES.map((value) => ({ value, label: MODE_WORDS[value] }));

export const MODE_HINTS: Record<Mode, string> = {
  shadow: 'Records what it would have stopped, and stays out of the way.',
  warn: 'Tells the agent what it would have stopped, and lets it go on.',
  enforce: 'Holds risky actions for a person, and blocks the worst.',
};

const STOPPING = DECISIONS.filter((decision) => decision !== 'ALLOW').join(',');
const WEEK_MS = 7 * 86_400_000;

const useSetMode = ({ id }: Agent) => useAction((mode: Mode) => api.patch(`/v1/agents/${id}`, { mode }));

/** Admins set any agent's mode, and a member their own agents'. */
function useCanSetMode({ owner }: Agent): boolean {
  const { person_id } = useMe();
  return useCan('admin') || owner?.id === person_id;
}

/** A stricter mode is saved at once. A looser one asks first. */
export function ModeSwitch({ agent }: { agent: Agent }) {
  const setMode = useSetMode(agent);
  const [looser, setLooser] = useState<Mode>();
  const current = setMode.isPending ? setMode.variables : agent.mode;
  const floor = strictestMode([
    agent.minimum_mode,
    useCan('admin') ? undefined : (agent.admin_mode ?? undefined),
  ]);
  if (!useCanSetMode(agent)) return <ModeBadge mode={agent.mode} />;
  if (floor === 'enforce') {
    return (
      <span className="flex items-center gap-2 text-subtle text-xs">
        <ModeBadge mode={agent.mode} />
        {agent.minimum_mode === 'enforce' ? 'Required by the policy' : 'Set by an admin'}
      </span>
    );
  }
  return (
    <>
      <Segmented
        label={`Mode of ${agent.name}`}
        className="relative"
        options={MODE_OPTIONS.slice(MODES.indexOf(floor))}
        value={current}
        onChange={(mode) =>
          strictestMode([current, mode]) === mode ? setMode.mutate(mode) : setLooser(mode)
        }
      />
      {looser && (
        <Confirm
          danger
          title={`Switch ${agent.name} to ${looser} mode?`}
          description={`Its risky tool calls will run without asking anyone. ${MODE_HINTS[looser]}`}
          action={`Switch to ${looser}`}
          onConfirm={() => setMode.mutateAsync(looser)}
          onClose={() => setLooser(undefined)}
        />
      )}
    </>
  );
}

/** What enforcing would have stopped this week, beside the button that starts it. */
export function WouldStop({ agent, limit }: { agent: Agent; limit: number }) {
  const { would_stop, requests } = agent.week;
  const setMode = useSetMode(agent);
  const canSet = useCanSetMode(agent);
  const since = useMemo(() => new Date(Date.now() - WEEK_MS).toISOString(), []);
  const filter = { agent_id: agent.id, enforced: false, decision: STOPPING };
  const stopped = useList('/v1/requests', { ...filter, since, limit }).data ?? [];
  return (
    <div className="min-w-0">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2 bg-sunken px-3 py-2 text-sm">
        <p className="flex-1 basis-56 text-muted">
          Enforcing would have stopped <strong className="font-semibold text-fg">{would_stop}</strong> of{' '}
          {plural(requests, 'request')} in the last 7 days.{' '}
          {would_stop > limit && (
            <Link href={withParams('/history', filter)} className="link">
              See all
            </Link>
          )}
        </p>
        {canSet && (
          <Button
            size="sm"
            icon={ShieldCheck}
            busy={setMode.isPending}
            onClick={() => setMode.mutate('enforce')}
          >
            Start enforcing
          </Button>
        )}
      </div>
      {stopped.length > 0 && (
        <List className="rounded-none border-x-0 border-b-0">
          {stopped.map((request) => (
            <RequestRow key={request.id} request={request} />
          ))}
        </List>
      )}
    </div>
  );
}
