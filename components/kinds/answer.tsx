import type { ReactNode } from 'react';
import { DraftSteps } from '@/components/answers/draft-steps';
import { RawAndFinal } from '@/components/answers/raw-and-final';
import { Field, JsonView, MarkedText, Notice, Textarea } from '@/components/ui';
import { utteranceOf } from '@/lib/wire/answer-delivery';
import { traceOf } from '@/lib/wire/answer-trace';
import type { GateRequest } from '@/lib/wire/request';
import type { KindView } from './view';

export function Labelled({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <p className="font-medium text-subtle text-xs">{label}</p>
      {children}
    </div>
  );
}

/** The prompt, the agent's text with its concerns marked, and what the operator gets in its place. */
export function AnswerView({ request }: { request: GateRequest }) {
  const utterance = utteranceOf(request.proposal);
  if (!utterance) return null;
  const { prompt, metadata, draft } = utterance;
  const base = request.kind === 'answer' ? '' : '/answer';
  const ignored = traceOf(request)?.gate_case.ignored_claims ?? [];
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <Labelled label="The prompt, as the agent reports it">
        <MarkedText text={prompt} prose className="text-muted text-sm" />
      </Labelled>
      <RawAndFinal request={request} />
      {draft && <DraftSteps draft={draft} />}
      {metadata && Object.keys(metadata).length > 0 && (
        <Labelled label="What the agent declares">
          <JsonView value={metadata} pointer={`${base}/metadata`} findings={request.findings} />
        </Labelled>
      )}
      {ignored.length > 0 && (
        <Notice tone="warn" title="The agent says that it already has permission">
          That counts for nothing: only a decision recorded here does.
        </Notice>
      )}
    </div>
  );
}

export function AnswerField({
  text,
  autoFocus,
  onChange,
}: {
  text: string;
  autoFocus?: boolean;
  onChange: (text: string) => void;
}) {
  return (
    <Field label="Answer" hint="It is judged again, and delivered exactly as you leave it.">
      <Textarea
        autoFocus={autoFocus}
        dir="auto"
        rows={5}
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}

export const answerView: KindView<'answer'> = {
  word: 'Answer',
  preview: ({ raw_output }) => ({ text: raw_output, prose: true }),
  Detail: AnswerView,
  Editor: ({ proposal, onChange }) => (
    <AnswerField
      autoFocus
      text={proposal.raw_output}
      onChange={(raw_output) => onChange({ ...proposal, raw_output })}
    />
  ),
};
