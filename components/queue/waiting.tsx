'use client';

import { useState } from 'react';
import { toast } from 'sonner';
import { api, type Params, useAction, useCanDecide, useList, useMe } from '@/components/api';
import { useConnection } from '@/components/shell/live';
import { Button, Checkbox, Confirm, Field, Input, LoadMore, plural, Section } from '@/components/ui';
import { STATUSES } from '@/lib/core/vocabulary';
import type { GateRequest } from '@/lib/wire/request';
import { RequestRows } from './request-list';
import { useSteadyList } from './steady-list';

export const useHeldQuery = (filters: Params = {}): Params => ({
  ...filters,
  status: 'held',
  mine: useMe().mine_only || undefined,
});

export function useHeld(filters?: Params) {
  const query = useHeldQuery(filters);
  return { ...useList('/v1/requests', query), query };
}

export const NOT_HELD = STATUSES.filter((status) => status !== 'held').join(',');

function DenyMany({ ids, onDone }: { ids: string[]; onDone: () => void }) {
  const [reason, setReason] = useState('');
  const offline = useConnection() === 'offline';
  const deny = useAction(
    () =>
      api.post('/v1/requests/deny', {
        ids,
        reason: reason.trim() || undefined,
      }),
    {
      quiet: true,
      onSuccess({ skipped }) {
        if (skipped[0])
          toast.warning(
            `${plural(skipped.length, 'request was', 'requests were')} not denied. ${skipped[0].detail}`,
          );
        onDone();
      },
    },
  );
  return (
    <Confirm
      trigger={
        <Button variant="danger" size="sm" disabled={offline || ids.length === 0}>
          Deny {ids.length || ''} selected
        </Button>
      }
      title={`Deny ${plural(ids.length, 'request')}?`}
      description="None of them will run. Each agent is told, with your reason."
      action={`Deny ${plural(ids.length, 'request')}`}
      danger
      onConfirm={deny.mutateAsync}
    >
      <Field label="Reason" hint="Optional.">
        <Input value={reason} maxLength={10_000} onChange={(event) => setReason(event.target.value)} />
      </Field>
    </Confirm>
  );
}

/** The held requests. Many can be denied at once; each is approved only on its own page. */
export function Waiting({ held }: { held: ReturnType<typeof useHeld> }) {
  const list = useSteadyList(held.data);
  const canDecide = useCanDecide();
  const [picked, setPicked] = useState<string[] | null>(null);
  // Only the rows on screen: never an arrival that still waits behind the pill.
  const ids = list.rows.map(({ id }) => id);
  function select(on: boolean) {
    setPicked(on ? [] : null);
    list.pin(on);
  }

  const actions = picked ? (
    <>
      <Button variant="ghost" size="sm" onClick={() => select(false)}>
        Cancel
      </Button>
      <Button size="sm" onClick={() => setPicked(ids)}>
        Select all
      </Button>
      <DenyMany ids={picked.filter((id) => ids.includes(id))} onDone={() => select(false)} />
    </>
  ) : (
    <Button
      variant="ghost"
      size="sm"
      className={ids.length > 1 ? '' : 'invisible'}
      onClick={() => select(true)}
    >
      Select
    </Button>
  );

  const tickBox = ({ id, sentence }: GateRequest) =>
    picked && (
      <Checkbox
        aria-label={`Select: ${sentence}`}
        className="-m-3 p-3"
        checked={picked.includes(id)}
        onChange={({ target }) =>
          setPicked(target.checked ? [...picked, id] : picked.filter((other) => other !== id))
        }
      />
    );

  return (
    <Section title="Waiting" actions={canDecide && actions}>
      <RequestRows list={list} query={held.query} row={(request) => ({ leading: tickBox(request) })} />
      <LoadMore list={held} />
    </Section>
  );
}
