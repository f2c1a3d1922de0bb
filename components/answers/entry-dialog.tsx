'use client';

import Link from 'next/link';
import { useState } from 'react';
import { api, useAction, useApi, useCan } from '@/components/api';
import { Form } from '@/components/form';
import {
  Button,
  Confirm,
  Dialog,
  Fact,
  Facts,
  Field,
  formatTime,
  humanize,
  List,
  ListRow,
  Loaded,
  MarkedText,
  RelativeTime,
  Section,
  Select,
  TextBlock,
  Toolbar,
} from '@/components/ui';
import type { Json } from '@/lib/core/json';
import type { MemoryDetail, MemoryPatch, MemoryVersion } from '@/lib/wire/memory';
import { EvidenceList } from './evidence-list';
import { ValueField } from './value-field';
import { SCOPE_WORDS, textOfValue } from './words';

const DAY_MS = 86_400_000;
const EXPIRIES = [
  ['keep', 'Leave as it is'],
  ['0', 'Now'],
  ['1', 'In a day'],
  ['7', 'In a week'],
  ['30', 'In 30 days'],
  ['365', 'In a year'],
  ['never', 'Never'],
];

function expiryOf(choice: string): MemoryPatch['expires_at'] {
  if (choice === 'keep') return undefined;
  if (choice === 'never') return null;
  // The server turns a past time into its own "now", whatever this machine's clock says.
  return new Date(choice === '0' ? 0 : Date.now() + Number(choice) * DAY_MS).toISOString();
}

function EditForm({ entry, onDone }: { entry: MemoryDetail; onDone: () => void }) {
  // The version that the edit began on, so that a change made meanwhile is not overwritten unseen.
  const [version] = useState(entry.version);
  const [value, setValue] = useState<Json>();
  const [expiry, setExpiry] = useState('keep');
  return (
    <Form
      action="Save"
      done="Entry saved"
      disabled={value === null || (value === undefined && expiry === 'keep')}
      submit={() => api.patch(`/v1/memory/${entry.id}`, { version, value, expires_at: expiryOf(expiry) })}
      onDone={onDone}
      beside={<Button onClick={onDone}>Cancel</Button>}
    >
      <ValueField initial={entry.value} onChange={setValue} />
      <Field label="Expires">
        <Select value={expiry} onChange={(event) => setExpiry(event.target.value)}>
          {EXPIRIES.map(([choice, label]) => (
            <option key={choice} value={choice}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
    </Form>
  );
}

function EntryActions({
  entry,
  onEdit,
  onErased,
}: {
  entry: MemoryDetail;
  onEdit: () => void;
  onErased: () => void;
}) {
  const path = `/v1/memory/${entry.id}` as const;
  const revoke = useAction(() => api.post(`${path}/revoke`), { quiet: true, done: 'Entry revoked' });
  const erase = useAction(() => api.delete(path), { quiet: true, done: 'Entry erased', onSuccess: onErased });
  return (
    <Toolbar>
      <Button onClick={onEdit}>Edit or expire</Button>
      {entry.state === 'live' && (
        <Confirm
          trigger={<Button>Revoke</Button>}
          title="Revoke this entry?"
          description="Agents can no longer read it. Its history stays, and editing its value brings it back."
          action="Revoke"
          onConfirm={() => revoke.mutateAsync()}
        />
      )}
      <Confirm
        danger
        trigger={<Button variant="danger">Erase</Button>}
        title="Erase this entry for good?"
        description="Its key, values, evidence and history are deleted, with the text of every request that proposed them. The ledger still verifies. This cannot be undone."
        action="Erase for good"
        onConfirm={() => erase.mutateAsync()}
      />
    </Toolbar>
  );
}

function VersionRow({ version }: { version: MemoryVersion }) {
  const byAgent = version.change === 'written';
  return (
    <ListRow>
      <div className="flex min-w-0 flex-col gap-0.5">
        <p className="text-subtle text-xs">
          {version.version}. {humanize(version.change)} by{' '}
          {(byAgent ? version.author : version.approver)?.name}
          {byAgent && version.approver && `, approved by ${version.approver.name}`},{' '}
          <RelativeTime at={version.at} />
        </p>
        {(byAgent || version.change === 'edited') && <MarkedText text={textOfValue(version.value)} prose />}
      </div>
    </ListRow>
  );
}

function Entry({ entry, onClose }: { entry: MemoryDetail; onClose: () => void }) {
  const [editing, setEditing] = useState(false);
  const canDecide = useCan('approve');
  return (
    <div className="flex min-w-0 flex-col gap-4">
      {editing ? (
        <EditForm entry={entry} onDone={() => setEditing(false)} />
      ) : (
        <TextBlock text={textOfValue(entry.value)} prose />
      )}
      <Facts>
        <Fact label="Key">
          <MarkedText text={entry.key} />
        </Fact>
        <Fact label="State">{humanize(entry.state)}</Fact>
        <Fact label="Kept as">{SCOPE_WORDS[entry.scope]}</Fact>
        <Fact label="Expires">{entry.expires_at ? formatTime(entry.expires_at) : 'Never'}</Fact>
        <Fact label="Author">{entry.author.name}</Fact>
        {entry.revoked_by ? (
          <Fact label="Revoked by">{entry.revoked_by.name}</Fact>
        ) : (
          <Fact label="Approver">{entry.approver?.name ?? 'Allowed by policy'}</Fact>
        )}
        <Fact label="Request">
          {entry.request_id && (
            <Link className="link" href={`/requests/${entry.request_id}`}>
              Open the request
            </Link>
          )}
        </Fact>
        <Fact label="Evidence">
          <EvidenceList evidence={entry.evidence} />
        </Fact>
      </Facts>
      {canDecide && !editing && (
        <EntryActions entry={entry} onEdit={() => setEditing(true)} onErased={onClose} />
      )}
      <Section title="History">
        <List>
          {entry.history.map((version) => (
            <VersionRow key={version.version} version={version} />
          ))}
        </List>
      </Section>
    </div>
  );
}

export function EntryDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const entry = useApi(`/v1/memory/${encodeURIComponent(id)}`, {}, { live: true });
  return (
    <Dialog wide open title="Memory entry" onOpenChange={onClose}>
      <Loaded query={entry}>{(data) => <Entry entry={data} onClose={onClose} />}</Loaded>
    </Dialog>
  );
}
