'use client';

import { useState } from 'react';
import { api, useAction } from '@/components/api';
import { Button, Checkbox, Dialog, DialogActions, Field, Input, Notice, plural } from '@/components/ui';
import type { JsonObject } from '@/lib/core/json';
import type { PolicyVersionDetail } from '@/lib/wire/policy';
import { BacktestView, useBacktest } from './backtest';
import { PolicyDiff } from './policy-diff';
import type { Draft } from './use-draft';
import { PolicyWarnings } from './warnings';

interface Props {
  live: PolicyVersionDetail;
  draft: Draft;
  onClose: () => void;
}

export function PublishDialog({ live, draft, onClose }: Props) {
  const [note, setNote] = useState(draft.note ?? '');
  const [accepted, setAccepted] = useState(false);
  const { document, text } = draft;
  const backtest = useBacktest(document, live.version);
  const publish = useAction(
    (document: JsonObject) =>
      api.put('/v1/policy', {
        version: live.version,
        document,
        source: text,
        note: note.trim() || undefined,
      }),
    {
      done: 'Policy published',
      quiet: true,
      onSuccess() {
        draft.discard();
        onClose();
      },
    },
  );
  const risky = backtest.result?.counts.risky_allowed ?? 0;
  // A back-test that cannot run must not stand in the way of an urgent change.
  const tested = backtest.result !== undefined || backtest.error !== null;
  const [fault] = draft.checking ? [] : draft.errors;

  return (
    <Dialog
      wide
      open
      onOpenChange={onClose}
      title={`Publish version ${live.version + 1}`}
      description="What changes, and what would have gone differently."
    >
      {draft.base !== live.version && (
        <Notice tone="warn" title={`${live.author} published version ${live.version} while you were editing`}>
          Your draft replaces it. Check below that it undoes nothing of theirs.
        </Notice>
      )}
      <PolicyDiff before={live.text} after={text} label="Changes from the live policy" />
      {document && <PolicyWarnings document={document} />}
      {fault ? (
        <Notice tone="danger" title={`Line ${fault.line} has an error`}>
          {fault.message}
        </Notice>
      ) : (
        <BacktestView {...backtest} />
      )}
      <Field label="Note" hint="Why it changed, for the list of versions.">
        <Input value={note} maxLength={1000} onChange={(event) => setNote(event.target.value)} />
      </Field>
      {risky > 0 && (
        <Checkbox
          label={`I mean to allow ${plural(risky, 'request')} that a person denied or labelled risky`}
          checked={accepted}
          onChange={(event) => setAccepted(event.target.checked)}
        />
      )}
      {publish.error && <Notice tone="danger">{publish.error.message}</Notice>}
      <DialogActions>
        <Button
          variant="primary"
          busy={publish.isPending}
          disabled={!document || !tested || (risky > 0 && !accepted)}
          onClick={() => document && publish.mutate(document)}
        >
          Publish
        </Button>
      </DialogActions>
    </Dialog>
  );
}
