'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { api, useAction, useMe } from '@/components/api';
import { Button, CopyLine, Dialog, Field, Input, Notice, Segmented, Tabs } from '@/components/ui';
import type { Mode } from '@/lib/core/vocabulary';
import type { KeyBody, NewKey } from '@/lib/wire/access';
import { MODE_HINTS, MODE_OPTIONS } from './mode';
import { curlLine, installLine } from './snippets';

export function ConnectForm({
  name: suggested = '',
  onConnect,
}: {
  name?: string;
  onConnect: (key: NewKey) => void;
}) {
  const [name, setName] = useState(suggested);
  const [mode, setMode] = useState<Mode>('shadow');
  const create = useAction(
    () => api.post<NewKey>('/v1/keys', { name, mode, scopes: ['request'] } satisfies KeyBody),
    { quiet: true, onSuccess: onConnect },
  );
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate();
      }}
    >
      <Field label="Agent name" className="max-w-xs">
        <Input
          required
          maxLength={100}
          placeholder="claude-laptop"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <div className="flex flex-col gap-1.5">
        <p className="font-medium text-sm">Mode</p>
        <Segmented label="Mode" options={MODE_OPTIONS} value={mode} onChange={setMode} />
        <p className="text-subtle text-xs">{MODE_HINTS[mode]} You can change it at any time.</p>
      </div>
      {create.error && <Notice tone="danger">{create.error.message}</Notice>}
      <Button type="submit" variant="primary" icon={KeyRound} className="self-start" busy={create.isPending}>
        Create key
      </Button>
    </form>
  );
}

const CLIENTS = [
  { value: 'claude', label: 'Claude Code', after: 'start a new Claude Code session' },
  { value: 'codex', label: 'Codex', after: 'trust the hook with /hooks in Codex' },
  { value: 'goose', label: 'Goose', after: 'start a new Goose session' },
].map(({ after, ...tab }) => ({ ...tab, note: `Run this where the agent runs, then ${after}.` }));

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
  const [open, setOpen] = useState(false);
  const [key, setKey] = useState<NewKey | null>(null);
  function show(next: boolean) {
    setOpen(next);
    setKey(null);
  }
  return (
    <Dialog
      wide={key !== null}
      open={open}
      onOpenChange={show}
      title={key ? `Connect ${key.name}` : 'Connect an agent'}
      trigger={
        <Button variant="primary" icon={Plus}>
          Connect an agent
        </Button>
      }
    >
      {key ? (
        <>
          <ConnectLines token={key.token} />
          <Button className="self-end" onClick={() => show(false)}>
            Done
          </Button>
        </>
      ) : (
        <ConnectForm onConnect={setKey} />
      )}
    </Dialog>
  );
}
