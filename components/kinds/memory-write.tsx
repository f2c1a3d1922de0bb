'use client';

import { useState } from 'react';
import { EvidenceList } from '@/components/answers/evidence-list';
import { ValueField } from '@/components/answers/value-field';
import { concernsAt, SCOPE_WORDS, textOfValue } from '@/components/answers/words';
import { Checkbox, Fact, Facts, formatDuration, MarkedText, TextBlock, TextDiff } from '@/components/ui';
import { traceOf } from '@/lib/wire/answer-trace';
import { type MemoryWrite, scopeOf } from '@/lib/wire/kinds/memory-write';
import { AnswerField, AnswerView, Labelled } from './answer';
import type { DetailProps, EditorProps, KindView } from './view';

/** A memory write: before, after, where it was learned and who can read it. */
function WriteView({ request, proposal: write }: DetailProps<'memory_write'>) {
  const current = traceOf(request)?.current_entry;
  const value = textOfValue(write.value);
  const marks = concernsAt(request.findings, '/value');
  const before = current?.value === undefined ? undefined : textOfValue(current.value);
  const replaces = before !== undefined && before !== value;
  if (write.answer_only) return <AnswerView request={request} />;
  return (
    <div className="flex min-w-0 flex-col gap-4">
      {(!replaces || marks.length > 0) && (
        <Labelled label="To be remembered">
          <TextBlock text={value} marks={marks} prose />
        </Labelled>
      )}
      {replaces && (
        <TextDiff
          prose
          before={before}
          after={value}
          beforeLabel="Remembered before"
          afterLabel="To be remembered"
        />
      )}
      <Facts>
        <Fact label="Key">
          <MarkedText text={write.key} />
        </Fact>
        <Fact label="Replaces">
          {current
            ? `Version ${current.version}${current.live ? '' : ', which is no longer live'}`
            : 'Nothing: the key is new'}
        </Fact>
        <Fact label="Kept as">{SCOPE_WORDS[scopeOf(write)]}</Fact>
        <Fact label="Kept for">{write.ttl_seconds && formatDuration(write.ttl_seconds * 1000)}</Fact>
        <Fact label="Readable by">Every agent and member of this tenant</Fact>
        <Fact label="Agent's evidence">
          <EvidenceList evidence={write.evidence ?? []} />
        </Fact>
      </Facts>
      <AnswerView request={request} />
    </div>
  );
}

function WriteEditor({ proposal, onChange }: EditorProps<'memory_write'>) {
  // Kept here, because the page forgets a draft while its value is invalid.
  const [draft, setDraft] = useState(proposal);
  const { answer } = draft;
  const change = (edited: MemoryWrite) => {
    setDraft(edited);
    onChange(edited.value === null ? null : edited);
  };
  return (
    <div className="flex flex-col gap-3">
      {answer && (
        <Checkbox
          label="Release the answer only, and remember nothing"
          checked={draft.answer_only === true}
          onChange={(event) =>
            change({ ...draft, value: proposal.value, answer_only: event.target.checked || undefined })
          }
        />
      )}
      {!draft.answer_only && (
        <ValueField initial={draft.value} onChange={(value) => change({ ...draft, value })} />
      )}
      {answer && (
        <AnswerField
          text={answer.raw_output}
          onChange={(raw_output) => change({ ...draft, answer: { ...answer, raw_output } })}
        />
      )}
    </div>
  );
}

export const memoryWriteView: KindView<'memory_write'> = {
  word: 'Memory write',
  preview: ({ key, value, answer, answer_only }) =>
    answer && answer_only
      ? { text: answer.raw_output, prose: true }
      : { text: `${key} = ${JSON.stringify(value)}` },
  Detail: WriteView,
  Editor: WriteEditor,
};
