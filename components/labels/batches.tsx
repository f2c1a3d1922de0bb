'use client';

import { Layers, Plus, Trash2 } from 'lucide-react';
import { api, useAction, useApi } from '@/components/api';
import { FormDialog } from '@/components/form';
import { KIND_WORDS } from '@/components/kinds';
import { Button, Confirm, Empty, Field, IconButton, Input, List, ListRow, Select } from '@/components/ui';
import { DECISIONS } from '@/lib/core/vocabulary';
import type { Batch } from '@/lib/wire/labels';

export function BatchProgress({ batch: { name, labelled, total, awaiting_second } }: { batch: Batch }) {
  return (
    <div className="flex items-center gap-2.5 text-sm text-subtle tabular-nums">
      <div
        role="progressbar"
        aria-label={`Progress of ${name}`}
        aria-valuenow={labelled}
        aria-valuemax={total}
        className="h-1.5 w-24 shrink-0 overflow-hidden rounded-full bg-selected"
      >
        <div className="h-full bg-fg" style={{ width: `${(100 * labelled) / Math.max(1, total)}%` }} />
      </div>
      {labelled} of {total} labelled{awaiting_second > 0 && `, ${awaiting_second} to be labelled again`}
    </div>
  );
}

function Choice({ label, name, options }: { label: string; name: string; options: [string, string][] }) {
  return (
    <Field label={label}>
      <Select name={name}>
        <option value="">Any</option>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function NewBatch({ onCreated }: { onCreated: (id: string) => void }) {
  const agents = useApi('/v1/agents').data?.items ?? [];
  function create(fields: FormData) {
    const { name, size, ...filter } = Object.fromEntries([...fields].filter(([, value]) => value !== ''));
    return api.post('/v1/desk/batches', { name: String(name), size: Number(size), filter });
  }
  return (
    <FormDialog
      title="New batch"
      description="It takes the most informative unlabelled requests that match."
      trigger={<Button icon={Plus}>New batch</Button>}
      action="Create batch"
      submit={create}
      onDone={({ id }) => onCreated(id)}
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <Choice label="Kind" name="kind" options={Object.entries(KIND_WORDS)} />
        <Choice label="Agent" name="agent_id" options={agents.map(({ id, name }) => [id, name])} />
        <Choice
          label="Verdict"
          name="decision"
          options={[
            ['ALLOW', 'Allowed'],
            [DECISIONS.slice(1).join(), 'Stopped'],
          ]}
        />
        <Choice
          label="Origin"
          name="origin"
          options={[
            ['live,offline', 'Live'],
            ['import', 'Imported'],
          ]}
        />
        <Field label="With the words">
          <Input name="q" maxLength={500} />
        </Field>
        <Field label="At most">
          <Input name="size" type="number" required min={1} max={1000} defaultValue={100} />
        </Field>
      </div>
    </FormDialog>
  );
}

export function Batches({ batches, onOpen }: { batches: Batch[]; onOpen: (id: string) => void }) {
  const remove = useAction((id: string) => api.delete(`/v1/desk/batches/${id}`), { quiet: true });
  if (batches.length === 0) {
    return (
      <Empty icon={Layers} title="No batches yet">
        A batch is a named piece of work, such as all that one agent was stopped from doing.
      </Empty>
    );
  }
  return (
    <List>
      {batches.map((batch) => (
        <ListRow key={batch.id} className="flex-wrap">
          <span className="wrap-anywhere min-w-0 flex-1 basis-40 font-medium">{batch.name}</span>
          <BatchProgress batch={batch} />
          <Button size="sm" onClick={() => onOpen(batch.id)}>
            Label
          </Button>
          <Confirm
            trigger={<IconButton size="sm" icon={Trash2} label={`Delete ${batch.name}`} />}
            title={`Delete ${batch.name}?`}
            description="Its labels stay."
            action="Delete batch"
            danger
            onConfirm={() => remove.mutateAsync(batch.id)}
          />
        </ListRow>
      ))}
    </List>
  );
}
