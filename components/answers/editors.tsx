'use client';

import { useState } from 'react';
import type { EditorProps } from '@/components/slots';
import { Field, Textarea } from '@/components/ui';
import type { MemoryWrite } from '@/lib/wire/kinds/memory-write';
import { ValueField } from './value-field';

function AnswerField({ text, onChange }: { text: string; onChange: (text: string) => void }) {
  return (
    <Field label="Answer" hint="It is judged again, and delivered exactly as you leave it.">
      <Textarea dir="auto" rows={5} value={text} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}

export function AnswerEditor({ proposal, onChange }: EditorProps) {
  if (proposal.kind !== 'answer') return null;
  return (
    <AnswerField
      text={proposal.raw_output}
      onChange={(raw_output) => onChange({ ...proposal, raw_output })}
    />
  );
}

export function WriteEditor({ proposal, onChange }: EditorProps) {
  // Kept here, because the page forgets a draft while its value is invalid.
  const [draft, setDraft] = useState(proposal);
  if (draft.kind !== 'memory_write') return null;
  const { answer } = draft;
  const change = (edited: MemoryWrite) => {
    setDraft(edited);
    onChange(edited.value === null ? null : edited);
  };
  return (
    <div className="flex flex-col gap-3">
      <ValueField initial={draft.value} onChange={(value) => change({ ...draft, value })} />
      {answer && (
        <AnswerField
          text={answer.raw_output}
          onChange={(raw_output) => change({ ...draft, answer: { ...answer, raw_output } })}
        />
      )}
    </div>
  );
}
