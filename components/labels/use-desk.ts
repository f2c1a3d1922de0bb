'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useCallback, useEffect, useRef, useState } from 'react';
import { api } from '@/components/api';
import { messageOf } from '@/lib/core/errors';
import type { NextItem, NextItemBody, SavedLabel } from '@/lib/wire/labels';

/** Something that the reviewer did and can take back: a label, or without one a skip. */
export interface Move {
  requestId: string;
  label?: SavedLabel;
}

/** The request in hand and the moves on it. One call runs at a time, so a quick second key cannot label unseen. */
export function useDesk(batchId: string | undefined, opened: string | undefined, onMovedOn: () => void) {
  const client = useQueryClient();
  // `turn` tells two visits to one request apart, so that each starts with a fresh form.
  const [current, setCurrent] = useState<NextItem & { turn: number }>();
  const [moves, setMoves] = useState<Move[]>([]);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const running = useRef(false);
  const [first] = useState(opened);

  const take = useCallback(
    async (body: NextItemBody = {}, before?: () => Promise<void>) => {
      if (running.current) return;
      running.current = true;
      setBusy(true);
      setError(undefined);
      try {
        await before?.();
        const next = await api.post('/v1/desk/next', { batch_id: batchId, ...body });
        window.scrollTo({ top: 0 });
        setCurrent((last) => ({ ...next, turn: (last?.turn ?? 0) + 1 }));
      } catch (failure) {
        setError(messageOf(failure));
      }
      running.current = false;
      setBusy(false);
      client.invalidateQueries({ queryKey: ['/v1/desk'] });
    },
    [batchId, client],
  );
  useEffect(() => void take({ request_id: first }), [take, first]);

  function record(move: Move) {
    setMoves((earlier) => [...earlier, move]);
    onMovedOn();
  }
  const last = moves.at(-1);
  return {
    current,
    busy,
    error,
    last,
    retry: () => take(),
    unskip: () => take({ unskip: true }),
    skip: (requestId: string) => take({ skip: requestId }, async () => record({ requestId })),
    save: (requestId: string, body: object) =>
      take({}, async () =>
        record({ requestId, label: await api.post(`/v1/requests/${requestId}/labels`, body) }),
      ),
    undo: () =>
      last &&
      take({ request_id: last.requestId }, async () => {
        if (last.label) await api.delete(`/v1/labels/${last.label.id}`);
        setMoves((earlier) => earlier.slice(0, -1));
      }),
  };
}
