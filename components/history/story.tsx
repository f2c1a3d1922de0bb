'use client';

import { ChevronRight, FilePen, Scale, UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isReturningTo } from '@/components/queue/trail';
import { countsOf } from '@/components/request/file-changes';
import { RequestRow } from '@/components/request/request-row';
import { Sentence } from '@/components/request/sentence';
import { DECISION_WORDS, formatTime, List, ListRow, MarkedText, plural, rowLinkClass } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import type { SessionReplay } from '@/lib/wire/traces';
import { passagesOf, type Step } from './passages';

type Change = SessionReplay['changes'][number];

const GUTTER = 'flex w-7 shrink-0 justify-end text-subtle text-xs tabular-nums';
const PATHS_SHOWN = 3;

function Note({ icon: Icon, children }: { icon: typeof Scale; children: ReactNode }) {
  return (
    <p className="wrap-anywhere mt-0.5 flex gap-1.5 text-muted text-xs leading-5">
      <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0 text-subtle" />
      <span className="min-w-0">{children}</span>
    </p>
  );
}

function StepRow({ step: { number, request }, change }: { step: Step; change?: Change }) {
  const files = request.outcome?.files;
  return (
    <RequestRow request={request} leading={<span className={GUTTER}>{number}</span>} inSession>
      {request.votes.map(({ actor_id, name, verdict, reason, at }) => (
        <Note key={`${actor_id} ${at}`} icon={UserRound}>
          <span className="font-medium text-fg" title={formatTime(at)}>
            {name} {verdict === 'deny' ? 'denied it' : request.edited ? 'approved an edit' : 'approved it'}
          </span>
          {reason && <MarkedText prose text={`: ${reason}`} />}
        </Note>
      ))}
      {files && (
        <Note icon={FilePen}>
          {countsOf(files)}: <MarkedText text={files.paths.slice(0, PATHS_SHOWN).join(', ')} />
          {files.paths.length > PATHS_SHOWN && ', …'} · Checkpoint <code>{files.checkpoint}</code>
        </Note>
      )}
      {change && (
        <Note icon={Scale}>
          <span className="font-medium text-info">
            Then: {DECISION_WORDS[change.stored]}. Today: {DECISION_WORDS[change.today]}.
          </span>{' '}
          <Sentence text={change.reason} />
        </Note>
      )}
    </RequestRow>
  );
}

function Fold({ steps }: { steps: Step[] }) {
  const [open, setOpen] = useState(() => steps.some(({ request }) => isReturningTo(request.id)));
  return (
    <>
      <ListRow className="scroll-my-16">
        <span className={GUTTER}>
          <ChevronRight aria-hidden className={`size-4 ${open ? 'rotate-90' : ''}`} />
        </span>
        <button
          type="button"
          aria-expanded={open}
          className={`${rowLinkClass} text-left text-muted text-xs`}
          onClick={() => setOpen(!open)}
        >
          {plural(steps.length, 'harmless call')}, steps {steps[0]?.number} to {steps.at(-1)?.number}
        </button>
      </ListRow>
      {open && steps.map((step) => <StepRow key={step.request.id} step={step} />)}
    </>
  );
}

export function Story({ requests, changes = [] }: { requests: GateRequest[]; changes?: Change[] }) {
  const changed = new Map(changes.map((change) => [change.request_id, change]));
  return (
    <List aria-label="Story, oldest first">
      {passagesOf(requests, (id) => changed.has(id)).map((passage) => {
        if (passage.type === 'fold') return <Fold key={passage.key} steps={passage.steps} />;
        if (passage.type === 'step')
          return <StepRow key={passage.key} step={passage.step} change={changed.get(passage.key)} />;
        return (
          <ListRow key={passage.key} className="bg-sunken py-3">
            <span className={GUTTER}>
              <UserRound aria-hidden className="size-4" />
            </span>
            <p className="min-w-0">
              <span className="block text-subtle text-xs">The person's prompt, as the agent reports it</span>
              <MarkedText prose text={passage.text} className="font-medium" />
            </p>
          </ListRow>
        );
      })}
    </List>
  );
}
