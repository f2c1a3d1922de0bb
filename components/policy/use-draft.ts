'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { api, useTabState } from '@/components/api';
import type { JsonObject } from '@/lib/core/json';
import type { PolicyCheck, PolicyVersionDetail } from '@/lib/wire/policy';

interface Edits {
  text: string;
  /** The live version when the first edit was made. */
  base: number;
  note?: string;
}

export interface Draft extends Edits {
  changed: boolean;
  /** The text as a document; absent while it has errors, or is still being checked. */
  document?: JsonObject;
  /** The last document that had no errors, for controls that must not flicker. */
  shown: JsonObject;
  errors: PolicyCheck['errors'];
  warnings: PolicyCheck['warnings'];
  checking: boolean;
  set(text: string): void;
  /** Starts again from another text, as a rollback does. */
  replace(text: string, note: string): void;
  discard(): void;
}

const TYPING_PAUSE_MS = 250;

export function useAfterPause(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** The unpublished policy, which every control on the page edits as one YAML text. */
export function useDraft(live: PolicyVersionDetail): Draft {
  // Kept, so that following a link from a back-test loses nothing.
  const [edits, setEdits] = useTabState<Edits>('policy-draft');
  const text = edits?.text ?? live.text;
  const changed = text !== live.text;
  const settled = useAfterPause(text);
  const check = useQuery({
    queryKey: ['/v1/policy/check', settled],
    queryFn: () => api.post('/v1/policy/check', { text: settled }),
    placeholderData: keepPreviousData,
    enabled: changed,
    gcTime: 10_000,
  });
  const checking = changed && (settled !== text || check.isPending || check.isPlaceholderData);
  const failure = check.error
    ? [{ line: 1, message: `It could not be checked. ${check.error.message}` }]
    : undefined;
  const checked = changed ? check.data?.document : live.document;

  return {
    text,
    base: changed && edits ? edits.base : live.version,
    note: edits?.note,
    changed,
    document: checking ? undefined : checked,
    shown: checked ?? live.document,
    errors: changed ? (failure ?? check.data?.errors ?? []) : [],
    warnings: changed ? (check.data?.warnings ?? []) : live.warnings,
    checking,
    set: (next) =>
      setEdits(next === live.text ? null : { base: live.version, ...(changed && edits), text: next }),
    replace: (next, note) => setEdits({ text: next, base: live.version, note }),
    discard: () => setEdits(null),
  };
}
