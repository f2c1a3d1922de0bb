'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { api, useAction, useCan, useList } from '@/components/api';
import {
  Button,
  Checkbox,
  CopyLine,
  Dialog,
  DialogActions,
  Empty,
  Field,
  humanize,
  Input,
  Loaded,
  LoadMore,
  Notice,
  Section,
} from '@/components/ui';
import { SCOPES, type Scope } from '@/lib/core/vocabulary';
import type { Key, KeyBody, NewKey } from '@/lib/wire/access';
import { KeyTable } from './key-table';

const SCOPE_HINTS: Record<Scope, string> = {
  read: 'Sees requests, policy and the ledger.',
  request: 'Proposes actions as an agent. Combines only with read, so no agent approves.',
  approve: 'Approves and denies held requests.',
  label: 'Labels requests.',
  publish: "Publishes an app's frames and results.",
  admin: 'Reads, changes policy, and makes keys of any scope.',
};

const clash = (a: Scope, b: Scope) => a !== b && [a, b].includes('request') && ![a, b].includes('read');

function KeyForm({ onCreate }: { onCreate: (key: NewKey) => void }) {
  const [name, setName] = useState('');
  const [scopes, setScopes] = useState<Scope[]>(['read']);
  const create = useAction(() => api.post<NewKey>('/v1/keys', { name, scopes } satisfies KeyBody), {
    quiet: true,
    onSuccess: onCreate,
  });
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate();
      }}
    >
      <Field label="Name">
        <Input required maxLength={100} value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <fieldset className="flex flex-col gap-2.5">
        <legend className="mb-2 font-medium text-sm">Scopes</legend>
        {SCOPES.map((scope) => (
          <Checkbox
            key={scope}
            label={humanize(scope)}
            hint={SCOPE_HINTS[scope]}
            checked={scopes.includes(scope)}
            disabled={scopes.some((other) => clash(scope, other))}
            onChange={({ target }) =>
              setScopes(target.checked ? [...scopes, scope] : scopes.filter((other) => other !== scope))
            }
          />
        ))}
      </fieldset>
      {create.error && <Notice tone="danger">{create.error.message}</Notice>}
      <DialogActions>
        <Button type="submit" variant="primary" disabled={scopes.length === 0} busy={create.isPending}>
          Create key
        </Button>
      </DialogActions>
    </form>
  );
}

function NewKeyDialog() {
  const [state, setState] = useState<{ open: boolean; key?: NewKey }>({ open: false });
  return (
    <Dialog
      open={state.open}
      onOpenChange={(open) => setState({ open })}
      title={state.key ? 'Copy your key' : 'New key'}
      description={state.key && 'It is shown only now: Doorward keeps just its hash.'}
      trigger={
        <Button variant="primary" icon={Plus}>
          New key
        </Button>
      }
    >
      {state.key ? (
        <>
          <CopyLine text={state.key.token} />
          <Button className="self-end" onClick={() => setState({ open: false })}>
            Done
          </Button>
        </>
      ) : (
        <KeyForm onCreate={(key) => setState({ open: true, key })} />
      )}
    </Dialog>
  );
}

export function KeysPage() {
  const keys = useList<Key>('/v1/keys');
  return (
    <Section
      title="Keys"
      description="For agents, apps and scripts. Each belongs to this tenant, and records the person behind it."
      actions={useCan('admin') && <NewKeyDialog />}
    >
      <Loaded query={keys}>
        {(all) =>
          all.length > 0 ? (
            <KeyTable keys={all} />
          ) : (
            <Empty icon={KeyRound} title="No keys yet">
              Connecting an agent makes one.
            </Empty>
          )
        }
      </Loaded>
      <LoadMore list={keys} />
    </Section>
  );
}
