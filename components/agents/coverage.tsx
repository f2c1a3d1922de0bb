'use client';

import { useCan, useList, useMe } from '@/components/api';
import { Badge, CopyLine, RelativeTime, Section } from '@/components/ui';
import type { Agent, Install } from '@/lib/wire/access';
import { shellWord } from './snippets';

const TROUBLES: Partial<Record<Install['state'], string>> = {
  behind: 'Behind',
  silent: 'Silent',
  removed: 'Hooks removed',
  keyless: 'Key is gone',
};

export function Installs({ installs }: { installs: Install[] }) {
  if (installs.length === 0) return null;
  return (
    <ul aria-label="Machines" className="flex flex-col gap-1.5 px-3 py-2 text-sm">
      {installs.map(({ id, machine, client, version, state, seen_at }) => (
        <li key={id} className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <span className="wrap-anywhere">
            {client} on {machine ?? 'an unnamed machine'}
          </span>
          {TROUBLES[state] && <Badge tone="warn">{TROUBLES[state]}</Badge>}
          <span className="wrap-anywhere ml-auto text-subtle text-xs">
            {version ? `Doorward ${version}` : 'Older hooks'} · <RelativeTime at={seen_at} />
          </span>
        </li>
      ))}
    </ul>
  );
}

const isAtWork = ({ has_key, installs }: Agent) =>
  has_key && (installs.length === 0 || installs.some(({ state }) => state !== 'removed'));

/** The people with no agent at work, and the line that would change that. */
export function Uncovered({ agents }: { agents: Agent[] }) {
  const { server, person_id, name } = useMe();
  const everyone = useList('/v1/members', {}, { enabled: useCan('read') }).data ?? [{ id: person_id, name }];
  const uncovered = everyone.filter(
    ({ id }) => !agents.some((agent) => agent.owner?.id === id && isAtWork(agent)),
  );
  if (uncovered.length === 0) return null;
  return (
    <Section
      title="People with no agent"
      description="Each runs this line on their own machine, and signs in."
    >
      <p className="wrap-anywhere text-sm">{uncovered.map((person) => person.name).join(', ')}</p>
      <CopyLine text={`doorward connect ${shellWord(server.url)}`} />
    </Section>
  );
}
