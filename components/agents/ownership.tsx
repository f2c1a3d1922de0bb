'use client';

import { api, useAction, useCan, useList, useMe } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import { Button, Confirm, Field, Select } from '@/components/ui';
import type { Agent } from '@/lib/wire/access';

export function HandOver({ agent: { id, name, owner } }: { agent: Agent }) {
  const isAdmin = useCan('admin');
  const heirs = useList('/v1/members', {}, { enabled: isAdmin }).data?.filter(
    (member) => member.id !== owner?.id,
  );
  if (!isAdmin || !heirs?.length) return null;
  return (
    <FormDialog
      title={`Hand over ${name}`}
      description="Its keys keep working and go to the new owner. Rotate them if the old owner should no longer use them."
      trigger={<Button>Hand over</Button>}
      action="Hand over"
      submit={(fields) => api.patch(`/v1/agents/${id}`, { owner_id: typedIn(fields, 'owner') })}
    >
      <Field label="New owner">
        <Select name="owner">
          {heirs.map((member) => (
            <option key={member.id} value={member.id}>
              {member.name} ({member.email})
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}

export function Retire({ agent: { id, name, owner, retired } }: { agent: Agent }) {
  const { person_id } = useMe();
  const toggle = useAction(() => api.patch(`/v1/agents/${id}`, { retired: !retired }), { quiet: true });
  if (!useCan('admin') && owner?.id !== person_id) return null;
  const word = retired ? 'Restore' : 'Retire';
  return (
    <Confirm
      trigger={<Button>{word}</Button>}
      title={`${word} ${name}?`}
      description={
        retired
          ? 'It can be given a new key. Its old ones stay revoked.'
          : 'Its keys are revoked and its open requests withdrawn. Its history stays.'
      }
      action={`${word} agent`}
      danger={!retired}
      onConfirm={toggle.mutateAsync}
    />
  );
}
