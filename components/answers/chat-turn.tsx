'use client';

import { Check, Pencil, X } from 'lucide-react';
import Link from 'next/link';
import { api, useAction } from '@/components/api';
import { viewOf } from '@/components/kinds';
import { startTrail } from '@/components/queue/trail';
import { ActionSection } from '@/components/request/action-section';
import { Setback } from '@/components/request/decision-bar';
import { Notices } from '@/components/request/notices';
import { standingOf } from '@/components/request/progress';
import { type Deciding, useDecision } from '@/components/request/use-decision';
import { Badge, Button, Input, MarkedText, StatusBadge, Toolbar, useShortcut } from '@/components/ui';
import { isReleased, modeOf, utteranceOf } from '@/lib/wire/answer-delivery';
import { IDENTITY_FLAGS, traceOf } from '@/lib/wire/answer-trace';
import type { Draft } from '@/lib/wire/kinds/answer';
import type { GateRequest } from '@/lib/wire/request';
import { RawAndFinal } from './raw-and-final';
import { deliveryLooks, FLAG_WORDS } from './words';

function draftWords({ drafter, route, fell_back }: Draft): string {
  if (fell_back) return `First draft by ${drafter}: a later step failed`;
  if (route === 'reuse') return 'Reused, and judged again';
  return drafter === 'dry-run'
    ? 'Dry run: no model wrote this'
    : `${route === 'refine' ? 'Refined' : 'Drafted'} by ${drafter}`;
}

/** Several answers can be held at once, so no key decides here. */
function DecideHere({ request, deciding }: { request: GateRequest; deciding: Deciding }) {
  const { can, decide, editing, sending } = deciding;
  useShortcut('escape', deciding.cancel, { enabled: editing !== null, always: true });
  return (
    <Toolbar role="group" aria-label="Decision">
      <Input
        aria-label="Reason"
        placeholder="Reason (optional)"
        maxLength={10_000}
        className="basis-full md:flex-1"
        value={deciding.reason}
        onChange={(event) => deciding.setReason(event.target.value)}
      />
      <Button
        variant="danger"
        icon={X}
        disabled={!can.deny}
        busy={sending === 'deny'}
        onClick={() => decide('deny')}
      >
        Deny
      </Button>
      {editing && <Button onClick={deciding.cancel}>Cancel</Button>}
      {!editing && viewOf(request.kind).Editor && (
        <Button icon={Pencil} onClick={deciding.startEdit}>
          Edit
        </Button>
      )}
      <Button
        variant="primary"
        icon={Check}
        className="max-md:ml-auto"
        disabled={!can.approve}
        busy={sending === 'approve'}
        onClick={() => decide('approve')}
      >
        {deciding.edit ? 'Approve edit' : 'Approve'}
      </Button>
    </Toolbar>
  );
}

/** One exchange. While it is held it is shown whole, as on its own page, and can be decided. */
export function ChatTurn({ request }: { request: GateRequest }) {
  const { id, status, session_id } = request;
  const deciding = useDecision(request);
  const { prompt, draft } = utteranceOf(request.proposal) ?? {};
  const trace = traceOf(request);
  const mode = deliveryLooks(modeOf(request), request.edited);
  const askAfresh = useAction((prompt: string) =>
    api.post('/v1/console/chat', { prompt, afresh: true, session_id: session_id ?? undefined }),
  );
  return (
    <li className="flex min-w-0 flex-col gap-2.5 border-t pt-5">
      {status === 'held' ? (
        <>
          <ActionSection request={request} deciding={deciding} />
          <Notices request={request} />
        </>
      ) : (
        <>
          <MarkedText text={prompt ?? ''} prose className="font-medium" />
          <RawAndFinal request={request} />
        </>
      )}
      <div className="flex flex-wrap items-center gap-2 text-sm">
        {status !== 'allowed' && <StatusBadge status={status} />}
        {isReleased(status) && <Badge tone={mode.tone}>{mode.word}</Badge>}
        {draft && <Badge>{draftWords(draft)}</Badge>}
        {IDENTITY_FLAGS.filter((flag) => trace?.governance[flag]).map((flag) => (
          <Badge key={flag} tone="warn">
            {FLAG_WORDS[flag].name}
          </Badge>
        ))}
        <span className="text-muted">
          {request.decided_at
            ? standingOf(request)
            : status === 'allowed'
              ? trace?.gateway_reason
              : request.sentence}
        </span>
        <Link
          className="link"
          href={`/requests/${id}`}
          prefetch={false}
          onClick={({ currentTarget }) => startTrail(currentTarget, id, {})}
        >
          See how it was judged
        </Link>
        {prompt && draft?.route === 'reuse' && (
          <Button size="sm" disabled={askAfresh.isPending} onClick={() => askAfresh.mutate(prompt)}>
            Ask afresh
          </Button>
        )}
      </div>
      <Setback deciding={deciding} />
      {status === 'held' && <DecideHere request={request} deciding={deciding} />}
    </li>
  );
}
