'use client';

import { useQueryClient } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import { useState } from 'react';
import { api, apiKey, useAction, useMe } from '@/components/api';
import { useIsLeaving } from '@/components/shell/departure';
import { useConnection } from '@/components/shell/live';
import { useSettled } from '@/components/ui';
import { fieldChanges } from '@/components/ui/changes';
import { type Proposal, traitsOf } from '@/lib/wire/proposal';
import type { DecisionBody, GateRequest } from '@/lib/wire/request';
import { approvalsOf, quorumOf } from './progress';

export type Verdict = DecisionBody['verdict'];

/** An edit belongs to the digest that it began from. Its proposal is null while what is typed is invalid. */
interface Draft {
  digest: string;
  proposal: Proposal | null;
  lastValid: Proposal;
}

/** What a person has started and typed about one request, and the sending of it. */
export function useDecision(request: GateRequest) {
  const { id, digest, proposal, status, sentence } = request;
  const me = useMe();
  const client = useQueryClient();
  const offline = useConnection() === 'offline';
  const leaving = useIsLeaving(usePathname());
  /** What the person is deciding on. If it changes, what they started no longer counts. */
  const shown = `${digest} ${sentence}`;
  const settled = useSettled(shown);
  const [reason, setReason] = useState('');
  const [answer, setAnswer] = useState('');
  const [intent, setIntent] = useState<{ shown: string; verdict: Verdict } | null>(null);
  const [draft, setDraft] = useState<Draft | null>(null);

  const held = status === 'held';
  const editing = held && draft?.digest === digest ? draft : null;
  const edit =
    editing?.proposal && fieldChanges(proposal, editing.proposal).length > 0 ? editing.proposal : undefined;
  const lacksAnswer = traitsOf(request.kind).answered && answer.trim() === '';
  const approvals = approvalsOf(request);
  // Once a lowered quorum is met, one of those who approved confirms.
  const voted =
    approvals.length < quorumOf(request) && approvals.some(({ person_id }) => person_id === me.person_id);

  const send = useAction(
    (verdict: Verdict) =>
      api.post(`/v1/requests/${id}/decision`, {
        verdict,
        digest,
        reason: reason.trim() || undefined,
        ...(verdict === 'approve' && { edit, answer: answer || undefined }),
      }),
    {
      quiet: true,
      onSuccess(decided) {
        client.setQueryData(apiKey(`/v1/requests/${id}`), decided);
        setIntent(null);
        setReason('');
      },
    },
  );

  const ready = held && settled && !leaving && !offline && !send.isPending;
  const can: Record<Verdict, boolean> = {
    deny: ready,
    approve:
      ready &&
      !lacksAnswer &&
      proposal !== null &&
      editing?.proposal !== null &&
      (!voted || edit !== undefined),
  };
  const start = (verdict: Verdict) => setIntent({ shown, verdict });
  return {
    reason,
    setReason,
    answer,
    setAnswer(given: string) {
      setAnswer(given);
      start('approve');
    },
    editing,
    edit,
    voted,
    offline,
    ready,
    can,
    started: held && intent?.shown === shown ? intent.verdict : undefined,
    /** The request ended while the person was still at work on it. */
    overtaken: !held && !send.isPending && (intent !== null || reason.trim() !== ''),
    refusal: send.error && { verdict: send.variables, message: send.error.message },
    sending: send.isPending ? send.variables : undefined,
    start,
    decide: (verdict: Verdict) => can[verdict] && send.mutate(verdict),
    startEdit() {
      if (proposal) setDraft({ digest, proposal, lastValid: proposal });
      start('approve');
    },
    changeEdit(edited: Proposal | null) {
      setDraft((old) => old && { ...old, proposal: edited, lastValid: edited ?? old.lastValid });
    },
    cancel() {
      setIntent(null);
      setDraft(null);
      if (!send.isPending) send.reset();
    },
  };
}

export type Deciding = ReturnType<typeof useDecision>;
