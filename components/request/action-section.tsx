'use client';

import { useState } from 'react';
import { viewOf } from '@/components/kinds';
import { Button, JsonDiff, Kbd, Section, useShortcut } from '@/components/ui';
import { fieldChanges } from '@/components/ui/changes';
import type { GateRequest } from '@/lib/wire/request';
import { ActionView } from './action-view';
import type { Deciding } from './use-decision';

/** The action; or, while it is edited, its fields. Either way, what differs from the agent's own version. */
export function ActionSection({ request, deciding }: { request: GateRequest; deciding: Deciding }) {
  const { Editor } = viewOf(request.kind);
  const [showDiff, setShowDiff] = useState(true);
  const { editing } = deciding;
  const before = request.original_proposal ?? request.proposal;
  const after = editing?.lastValid ?? request.proposal;
  // An answer's own view sets its text beside the agent's.
  const isOnlyText =
    request.kind === 'answer' &&
    fieldChanges(before, after).every(({ path }) => path.join() === 'raw_output');
  const hasDiff = editing !== null || (request.edited && after !== null && !isOnlyText);
  useShortcut('d', () => setShowDiff(!showDiff), { enabled: hasDiff });

  const editor = request.votes.find(({ digest }) => digest === request.digest)?.name;
  const prose = request.kind === 'answer';
  return (
    <>
      {editing && Editor ? (
        <div className="flex flex-col gap-3">
          <Editor proposal={editing.lastValid} onChange={deciding.changeEdit} />
        </div>
      ) : (
        <ActionView request={request} />
      )}
      {hasDiff && (
        <Section
          title={editing ? 'Your changes' : `Changed by ${editor ?? 'a person'}`}
          description={editing && 'Policy judges the edited version again before it is approved.'}
          actions={
            <Button variant="ghost" size="sm" aria-expanded={showDiff} onClick={() => setShowDiff(!showDiff)}>
              {showDiff ? 'Hide' : 'Show'} changes <Kbd>D</Kbd>
            </Button>
          }
        >
          {showDiff && (
            <JsonDiff
              before={before}
              after={after}
              prose={prose}
              afterLabel={prose ? 'Will say' : undefined}
            />
          )}
        </Section>
      )}
    </>
  );
}
