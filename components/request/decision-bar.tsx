'use client';

import clsx from 'clsx';
import { Check, Pencil, X } from 'lucide-react';
import { type KeyboardEvent, useRef } from 'react';
import { api, useAction } from '@/components/api';
import { viewOf } from '@/components/kinds';
import { Button, Countdown, Input, Kbd, Notice, useModKey, useShortcut } from '@/components/ui';
import { followsTyping, isChord } from '@/components/ui/typing';
import { traitsOf } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import { approvalsOf, quorumOf } from './progress';
import type { Deciding, Verdict } from './use-decision';

function statusLine(request: GateRequest, { offline, voted }: Deciding): string | undefined {
  if (offline) return 'You are offline. Nothing can be decided, and nothing is saved for later.';
  if (approvalsOf(request).length >= quorumOf(request))
    return 'The policy now asks for no more approvals than it has. Approve to confirm.';
  if (quorumOf(request) === 1) return undefined;
  const count = `${approvalsOf(request).length} of ${quorumOf(request)} approvals`;
  return voted ? `${count}. You approved; someone else must too.` : count;
}

export function DecisionBar({ request, deciding }: { request: GateRequest; deciding: Deciding }) {
  const { can, decide, editing, ready, sending, started } = deciding;
  const mod = useModKey();
  const reasonField = useRef<HTMLInputElement>(null);
  const editable = request.proposal !== null && viewOf(request.kind).Editor !== undefined;
  const { answered } = traitsOf(request.kind);
  const approval = answered ? 'Send answer' : 'Approve';
  const extend = useAction(() => api.post(`/v1/requests/${request.id}/extend`), {
    done: 'The hold was extended',
  });

  // A single key only starts a decision. Each verdict has a chord of its own, which makes only that decision.
  function start(verdict: Verdict) {
    deciding.start(verdict);
    reasonField.current?.focus();
  }
  const confirm = (verdict: Verdict) => started === verdict && decide(verdict);
  useShortcut('a', () => start('approve'), { enabled: can.approve });
  useShortcut('r', () => start('deny'), { enabled: can.deny });
  useShortcut('e', deciding.startEdit, { enabled: ready && editable && !editing });
  useShortcut('mod+enter', () => confirm('deny'));
  useShortcut('mod+shift+enter', () => confirm('approve'));

  /** The spaces and line ends of a sentence would press the button, once a Tab had put the focus on it. */
  function keepProseOff({ nativeEvent: event }: KeyboardEvent) {
    const presses = event.key === ' ' || (event.key === 'Enter' && (event.repeat || followsTyping(event)));
    if (isChord(event) || !(presses || event.key.length === 1)) return;
    if (presses) event.preventDefault();
    if (presses && !started) deciding.start('approve');
    reasonField.current?.focus();
  }

  const startedClass = (verdict: Verdict) => started === verdict && 'outline-2 outline-info outline-offset-2';
  const line = statusLine(request, deciding);
  return (
    <div className="flex flex-col gap-2">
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
          {started && `${mod}${started === 'approve' ? '+Shift' : ''}+Enter to ${started}, Esc to cancel`}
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
          {answered ? 'Decline' : 'Deny'} <Kbd>R</Kbd>
        </Button>
        {editable && !editing && (
          <Button size="lg" icon={Pencil} disabled={deciding.offline} onClick={deciding.startEdit}>
            Edit <Kbd>E</Kbd>
          </Button>
        )}
        {editing && (
          <Button size="lg" onClick={deciding.cancel}>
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
          onKeyDown={keepProseOff}
          onClick={() => decide('approve')}
        >
          {deciding.edit ? 'Approve edit' : approval} <Kbd>A</Kbd>
        </Button>
      </div>
    </div>
  );
}

/** Why what the person did, or was about to do, had no effect. It stays when the buttons have gone. */
export function Setback({ deciding: { refusal, overtaken } }: { deciding: Deciding }) {
  if (refusal) {
    const title = `Your ${refusal.verdict === 'deny' ? 'denial' : 'approval'} was not recorded`;
    return (
      <Notice tone="danger" title={title}>
        {refusal.message}
      </Notice>
    );
  }
  return (
    overtaken && (
      <Notice tone="danger" title="This request ended before you decided">
        Nothing that you typed was sent.
      </Notice>
    )
  );
}
