'use client';

import clsx from 'clsx';
import { Check, Pencil, X } from 'lucide-react';
import { useRef, useState } from 'react';
import { api, useAction } from '@/components/api';
import { viewOf } from '@/components/kinds';
import { Button, Countdown, Input, Kbd, Notice, useModKey, useShortcut } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { approvalsOf, quorumOf } from './progress';
import type { Deciding, Verdict } from './use-decision';

function statusLine(request: GateRequest, { offline, voted }: Deciding): string | undefined {
  if (offline) return 'You are offline. Nothing can be decided, and nothing is saved for later.';
  if (quorumOf(request) === 1) return undefined;
  const count = `${approvalsOf(request).length} of ${quorumOf(request)} approvals`;
  return voted ? `${count}. You approved; someone else must too.` : count;
}

export function DecisionBar({ request, deciding }: { request: GateRequest; deciding: Deciding }) {
  const { can, decide, editing, sending } = deciding;
  const mod = useModKey();
  const reasonField = useRef<HTMLInputElement>(null);
  const editable = request.proposal !== null && viewOf(request.kind).Editor !== undefined;
  const extend = useAction(() => api.post(`/v1/requests/${request.id}/extend`), {
    done: 'The hold was extended',
  });

  // A single key only starts a decision; it takes a second chord to make it.
  const [started, setStarted] = useState<Verdict | null>(null);
  const intent = started ?? (deciding.edit ? 'approve' : null);
  function start(verdict: Verdict) {
    setStarted(verdict);
    reasonField.current?.focus();
  }
  useShortcut('a', () => start('approve'));
  useShortcut('r', () => start('deny'));
  useShortcut('e', deciding.startEdit, { enabled: editable && !editing });
  useShortcut('mod+enter', () => intent && decide(intent));

  const startedClass = (verdict: Verdict) => started === verdict && 'outline-2 outline-info outline-offset-2';
  const line = statusLine(request, deciding);
  return (
    <div className="flex flex-col gap-2">
      {deciding.error && <Notice tone="danger">{deciding.error.message}</Notice>}
      <div className="flex min-h-6 flex-wrap items-center gap-x-2 text-subtle text-xs">
        {request.expires_at && <Countdown until={request.expires_at} />}
        <button
          type="button"
          className="link h-6 disabled:opacity-45"
          disabled={extend.isPending || deciding.offline}
          onClick={() => extend.mutate()}
        >
          Extend
        </button>
        {line && <span className="font-medium text-fg">{line}</span>}
        <span aria-live="polite" className="ml-auto max-md:hidden">
          {intent && `${mod}+Enter to ${intent}${started ? ', Esc to cancel' : ''}`}
        </span>
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <Input
          ref={reasonField}
          aria-label="Reason"
          placeholder="Reason, for the agent (optional)"
          maxLength={10_000}
          autoComplete="off"
          className="basis-full md:h-9 lg:flex-1"
          value={deciding.reason}
          onChange={(event) => deciding.setReason(event.target.value)}
          onBlur={() => setStarted(null)}
          onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
        />
        <Button
          variant="danger"
          size="lg"
          icon={X}
          className={clsx('max-lg:flex-1', startedClass('deny'))}
          disabled={!can.deny}
          busy={sending === 'deny'}
          onClick={() => decide('deny')}
        >
          Deny <Kbd>R</Kbd>
        </Button>
        {editable && !editing && (
          <Button size="lg" icon={Pencil} disabled={deciding.offline} onClick={deciding.startEdit}>
            Edit <Kbd>E</Kbd>
          </Button>
        )}
        {editing && (
          <Button size="lg" onClick={deciding.cancelEdit}>
            Cancel
          </Button>
        )}
        <Button
          variant="primary"
          size="lg"
          icon={Check}
          className={clsx('max-lg:flex-1', !editable && 'max-lg:ml-8', startedClass('approve'))}
          disabled={!can.approve}
          busy={sending === 'approve'}
          onClick={() => decide('approve')}
        >
          {deciding.edit ? 'Approve edit' : 'Approve'} <Kbd>A</Kbd>
        </Button>
      </div>
    </div>
  );
}
