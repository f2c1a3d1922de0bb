'use client';

import { ArrowDown } from 'lucide-react';
import { type ReactNode, useMemo, useRef } from 'react';
import { Button, MarkedText, Notice, TextBlock } from '@/components/ui';
import { wordChanges } from '@/components/ui/changes';
import { isReleased, releasedTextOf, utteranceOf } from '@/lib/wire/answer-delivery';
import type { GateRequest } from '@/lib/wire/request';
import { concernsAt } from './words';

/** A sentence this far into an answer may be off the screen. */
const FAR = 500;

function Side({ label, children }: { label: string; children: ReactNode }) {
  return (
    <figure aria-label={label} className="min-w-0">
      <figcaption className="border-b bg-sunken px-3.5 py-2 font-medium text-subtle text-xs">
        {label}
      </figcaption>
      <div dir="auto" className="flex flex-col gap-3 px-3.5 py-2.5 leading-6">
        {children}
      </div>
    </figure>
  );
}

/** An answer as the agent wrote it, with its concerns marked; beside it, wherever that differs, what the operator gets. */
export function RawAndFinal({ request }: { request: GateRequest }) {
  const { kind, status, findings, edited, final_output } = request;
  const frame = useRef<HTMLDivElement>(null);
  const raw = utteranceOf(request.original_proposal ?? request.proposal)?.raw_output ?? '';
  const released = releasedTextOf(request) ?? raw;
  const { before, after } = useMemo(() => wordChanges(raw, released), [raw, released]);
  const pointer = kind === 'answer' ? '/raw_output' : '/answer/raw_output';
  const concerns = concernsAt(findings, pointer);
  if (isReleased(status) && released === raw) {
    if (raw === '') return <p className="text-sm text-subtle">The answer is empty.</p>;
    return <TextBlock prose text={raw} marks={concerns} />;
  }

  // After an edit, the findings are about the edited text.
  const written = edited ? before : { text: raw, marks: concerns };
  const delivered = <MarkedText prose {...after} />;
  const cause = findings.find(({ decision, span }) => decision !== 'ALLOW' && span?.pointer === pointer);
  function showCause() {
    const marks = [...(frame.current?.querySelectorAll('mark') ?? [])];
    marks.find(({ title }) => title === cause?.sentence)?.scrollIntoView({ block: 'center' });
  }
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {!edited && cause?.span && cause.span.start > FAR && (
        <Notice
          tone="warn"
          title="The sentence that stopped it"
          action={
            <Button size="sm" icon={ArrowDown} onClick={showCause}>
              Show it in place
            </Button>
          }
        >
          <MarkedText prose text={raw.slice(cause.span.start, cause.span.end)} />
        </Notice>
      )}
      <div
        ref={frame}
        className="grid grid-cols-1 overflow-hidden rounded-lg border text-sm max-md:divide-y md:grid-cols-2 md:divide-x"
      >
        <Side label="Agent wrote">
          <MarkedText prose {...written} />
        </Side>
        <Side label="The operator gets">
          {isReleased(status) ? delivered : <p className="text-muted italic">{final_output}</p>}
          {status === 'held' && (
            <div>
              <p className="font-medium text-subtle text-xs">If it is approved</p>
              {released === raw ? "The agent's text, word for word." : delivered}
            </div>
          )}
        </Side>
      </div>
    </div>
  );
}
