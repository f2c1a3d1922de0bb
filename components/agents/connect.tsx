'use client';

import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { api, useMe } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import { CopyLine, Field, Input, Segmented, Tabs } from '@/components/ui';
import { knownClients } from '@/lib/core/coding-clients';
import { MODES, type Mode } from '@/lib/core/vocabulary';
import { MODE_HINTS, MODE_OPTIONS } from './mode';
import { curlLine, installLine } from './snippets';

export const connectAgent = (fields: FormData) =>
  api.post('/v1/keys', {
    name: typedIn(fields, 'name'),
    mode: MODES.find((mode) => mode === fields.get('mode')),
    scopes: ['request'],
  });

export function AgentFields({ name }: { name?: string }) {
  const [mode, setMode] = useState<Mode>('shadow');
  return (
    <>
      <Field label="Agent name" className="max-w-xs">
        <Input name="name" required maxLength={100} placeholder="claude-laptop" defaultValue={name} />
      </Field>
      <div className="flex flex-col gap-1.5">
        <p className="font-medium text-sm">Mode</p>
        <Segmented label="Mode" options={MODE_OPTIONS} value={mode} onChange={setMode} />
        <input type="hidden" name="mode" value={mode} />
        <p className="text-subtle text-xs">{MODE_HINTS[mode]} The policy may require a stricter one.</p>
      </div>
    </>
  );
}

const CLIENTS = knownClients.map(([value, { name: label }]) => ({
  value,
  label,
  note: `Run this where ${label} runs. It says what is left to do.`,
}));

export function ConnectLines({ token }: { token: string }) {
  const { server } = useMe();
  const tab = (note: string, line: string) => (
    <div className="flex flex-col gap-2">
      <p className="text-muted text-sm">{note}</p>
      <CopyLine text={line} />
      <p className="text-subtle text-xs">
        The key in this line is shown only now. It can propose, and never approve.
      </p>
    </div>
  );
  return (
    <Tabs
      label="Kind of agent"
      tabs={[
        ...CLIENTS.map(({ note, ...client }) => ({
          ...client,
          content: tab(note, installLine(server, client.value, token)),
        })),
        {
          value: 'http',
          label: 'HTTP',
          content: tab(
            'Any program can propose an action. This one is only a test.',
            curlLine(server, token),
          ),
        },
      ]}
    />
  );
}

export function ConnectDialog() {
  return (
    <FormDialog
      title="Connect an agent"
      action="Create key"
      icon={KeyRound}
      submit={connectAgent}
      result={({ name, token }) => ({
        title: `Connect ${name}`,
        wide: true,
        content: <ConnectLines token={token} />,
      })}
    >
      <AgentFields />
    </FormDialog>
  );
}
