'use client';

import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { api, useCan, useList } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import { Checkbox, Empty, Field, humanize, Input, Loaded, LoadMore, Section } from '@/components/ui';
import { type KeyScope, SCOPES } from '@/lib/core/vocabulary';
import { KeyTable, showKey } from './key-table';

const SCOPE_HINTS: Record<KeyScope, string> = {
  read: 'Sees requests, policy and the ledger.',
  request: 'Proposes actions as an agent. Combines only with read, so no agent approves.',
  approve: 'Approves and denies held requests.',
  label: 'Labels requests.',
  publish: "Publishes an app's frames and results.",
  admin: 'Reads, changes policy, and makes keys of any scope.',
};

const clash = (a: KeyScope, b: KeyScope) => a !== b && [a, b].includes('request') && ![a, b].includes('read');

function NewKeyDialog() {
  const [scopes, setScopes] = useState<KeyScope[]>(['read']);
  return (
    <FormDialog
      title="New key"
      action="Create key"
      disabled={scopes.length === 0}
      submit={(fields) => api.post('/v1/keys', { name: typedIn(fields, 'name'), scopes })}
      onDone={() => setScopes(['read'])}
      result={showKey}
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} />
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
    </FormDialog>
  );
}

export function KeysPage() {
  const keys = useList('/v1/keys');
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
