'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { api, apiKey, useAction, useMe } from '@/components/api';
import { useConnection } from '@/components/shell/live';
import { fieldChanges } from '@/components/ui/changes';
import type { Proposal } from '@/lib/wire/proposal';
import type { DecisionBody, GateRequest } from '@/lib/wire/request';
import { approvalsOf } from './progress';

export type Verdict = DecisionBody['verdict'];

/** Long enough that the second half of a double click cannot land on a request that nobody has read. */
const INERT_MS = 600;

/** What a person has typed about one request, and the sending of it. */
export function useDecision(request: GateRequest) {
  const { id, digest, proposal, status } = request;
  const me = useMe();
  const client = useQueryClient();
  const offline = useConnection() === 'offline';
  const [reason, setReason] = useState('');
  /** An edit belongs to the digest that it began from. Its proposal is null while what is typed is invalid. */
  const [draft, setDraft] = useState<{
    digest: string;
    proposal: Proposal | null;
    lastValid: Proposal;
  } | null>(null);
  const [settled, setSettled] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(digest), INERT_MS);
    return () => clearTimeout(timer);
  }, [digest]);

  const editing = status === 'held' && draft?.digest === digest ? draft : null;
  const edit =
    editing?.proposal && fieldChanges(proposal, editing.proposal).length > 0 ? editing.proposal : undefined;
  const voted = approvalsOf(request).some(({ person_id }) => person_id === me.person_id);

  const send = useAction(
    (verdict: Verdict) =>
      api.post<GateRequest>(`/v1/requests/${id}/decision`, {
        verdict,
        digest,
        reason: reason.trim() || undefined,
        edit: verdict === 'approve' ? edit : undefined,
      } satisfies DecisionBody),
    { quiet: true, onSuccess: (decided) => client.setQueryData(apiKey(`/v1/requests/${id}`), decided) },
  );

  const ready = settled === digest && !offline && !send.isPending;
  const can: Record<Verdict, boolean> = {
    deny: ready,
    approve: ready && proposal !== null && editing?.proposal !== null && (!voted || edit !== undefined),
  };
  return {
    reason,
    setReason,
    editing,
    edit,
    voted,
    offline,
    can,
    error: send.error,
    sending: send.isPending ? send.variables : undefined,
    decide: (verdict: Verdict) => can[verdict] && send.mutate(verdict),
    startEdit: () => proposal && setDraft({ digest, proposal, lastValid: proposal }),
    changeEdit(edited: Proposal | null) {
      setDraft((old) => old && { ...old, proposal: edited, lastValid: edited ?? old.lastValid });
    },
    cancelEdit() {
      setDraft(null);
      send.reset();
    },
  };
}

export type Deciding = ReturnType<typeof useDecision>;
