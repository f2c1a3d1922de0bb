'use client';

import clsx from 'clsx';
import { CircleAlert, CircleCheck } from 'lucide-react';
import { useId, useRef } from 'react';
import { useCan } from '@/components/api';
import type { Draft } from './use-draft';

// The text area lies over a copy of its text, which carries the line numbers and sets the height. Both must wrap alike.
const TYPE = 'whitespace-pre-wrap wrap-break-word font-mono text-sm leading-6 [tab-size:2] max-md:text-lg';

function Lines({ text, faulty }: { text: string; faulty: Set<number> }) {
  const lines = text.split(/\r\n?|\n/).map((content, index) => ({ content, number: index + 1 }));
  return (
    <div aria-hidden className={clsx(TYPE, 'min-h-72 py-3')}>
      {lines.map(({ content, number }) => (
        <div key={number} className={clsx('flex pr-3', faulty.has(number) && 'bg-danger-soft')}>
          <span
            className={clsx(
              'w-12 shrink-0 pr-3 text-right text-xs leading-6',
              faulty.has(number) ? 'font-semibold text-danger' : 'text-subtle',
            )}
          >
            {number}
          </span>
          <span className="invisible min-w-0 flex-1">{content || ' '}</span>
        </div>
      ))}
    </div>
  );
}

export function Editor({ draft }: { draft: Draft }) {
  const canEdit = useCan('admin');
  const area = useRef<HTMLTextAreaElement>(null);
  const statusId = useId();
  const issues = new Map(
    [...draft.errors, ...draft.warnings].map((issue) => [`${issue.line} ${issue.message}`, issue]),
  );
  const isFaulty = draft.errors.length > 0;

  function goTo(line: number) {
    const lines = area.current?.value.split('\n') ?? [];
    const start = lines.slice(0, line - 1).reduce((length, content) => length + content.length + 1, 0);
    area.current?.focus();
    area.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  }

  return (
    <div className="overflow-hidden rounded-lg border border-line-strong bg-raised outline-info has-[textarea:focus-visible]:outline-2">
      <div className="max-h-[60dvh] overflow-y-auto">
        <div className="relative">
          <Lines text={draft.text} faulty={new Set(draft.errors.map(({ line }) => line))} />
          <textarea
            ref={area}
            aria-label="Policy in YAML"
            aria-describedby={statusId}
            aria-invalid={isFaulty}
            readOnly={!canEdit}
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            value={draft.text}
            onChange={(event) => draft.set(event.target.value)}
            className={clsx(
              TYPE,
              'absolute inset-0 size-full resize-none overflow-hidden bg-transparent py-3 pr-3 pl-12 outline-none!',
            )}
          />
        </div>
      </div>
      <div
        id={statusId}
        role="status"
        className="flex max-h-40 flex-col gap-1 overflow-y-auto border-t bg-sunken px-3 py-2 text-sm"
      >
        {[...issues].map(([key, { line, message }]) => (
          <button
            key={key}
            type="button"
            onClick={() => goTo(line)}
            className="flex min-h-6 gap-2 text-left hover:underline"
          >
            <CircleAlert
              aria-hidden
              className={clsx('mt-0.5 size-4 shrink-0', isFaulty ? 'text-danger' : 'text-warn')}
            />
            <span className="wrap-anywhere">
              <span className="font-medium">Line {line}:</span> {message}
            </span>
          </button>
        ))}
        {!isFaulty && (
          <p className="flex min-h-6 items-center gap-2 text-muted">
            <CircleCheck aria-hidden className={clsx('size-4', !draft.checking && 'text-ok')} />
            {draft.checking
              ? 'Checking'
              : draft.changed
                ? 'No errors, and every example passes'
                : 'This is the live policy'}
          </p>
        )}
      </div>
    </div>
  );
}
