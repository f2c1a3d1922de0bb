'use client';

import { Field, MarkedText, Textarea } from '@/components/ui';
import { optionsOf, traitsOf } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import type { Deciding } from './use-decision';

/** Where a person chooses or types the answer that their approval carries. */
export function AnswerForm({ request, deciding }: { request: GateRequest; deciding: Deciding }) {
  if (!traitsOf(request.kind).answered) return null;
  const { answer, setAnswer } = deciding;
  const options = optionsOf(request.proposal);
  if (options.length === 0) {
    return (
      <Field label="Your answer" hint="Secrets in it are masked, for the agent too.">
        <Textarea maxLength={10_000} value={answer} onChange={(event) => setAnswer(event.target.value)} />
      </Field>
    );
  }
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium text-sm">Your answer</legend>
      {options.map((option) => (
        <label
          key={option}
          className="wrap-anywhere flex min-h-11 cursor-pointer items-center gap-3 rounded-lg border px-3 py-2 hover:bg-hover has-checked:border-line-strong has-checked:bg-selected"
        >
          <input type="radio" name="answer" checked={answer === option} onChange={() => setAnswer(option)} />
          <MarkedText text={option} />
        </label>
      ))}
    </fieldset>
  );
}
