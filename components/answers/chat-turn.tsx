'use client';

import Link from 'next/link';
import { api, useAction, useApi } from '@/components/api';
import { Badge, Button, MarkedText, StatusBadge, TextBlock, TextDiff } from '@/components/ui';
import { isReleased } from '@/lib/wire/answer-delivery';
import { IDENTITY_FLAGS } from '@/lib/wire/answer-trace';
import type { ChatResult } from '@/lib/wire/answers';
import type { Draft } from '@/lib/wire/kinds/answer';
import { concernsAt, deliveryLooks, FLAG_WORDS } from './words';

function draftWords({ drafter, route, fell_back }: Draft): string {
  if (fell_back) return `First draft by ${drafter}: a later step failed`;
  if (route === 'reuse') return 'Reused, and judged again';
  return drafter === 'dry-run'
    ? 'Dry run: no model wrote this'
    : `${route === 'refine' ? 'Refined' : 'Drafted'} by ${drafter}`;
}

/** One exchange. A held answer follows its request, so it appears here once it is released. */
export function ChatTurn({ sent, onResult }: { sent: ChatResult; onResult: (result: ChatResult) => void }) {
  const latest = useApi(`/v1/chat/${sent.request_id}`, {}, { live: true, enabled: sent.status === 'held' });
  const result = latest.data ?? sent;
  const mode = deliveryLooks(result.gateway_mode, result.edited);
  const askAfresh = useAction(() => api.post('/v1/console/chat', { prompt: sent.prompt, afresh: true }), {
    onSuccess: onResult,
  });
  const released = isReleased(result.status);
  return (
    <li className="flex min-w-0 flex-col gap-2.5 border-t pt-5">
      <MarkedText text={result.prompt} prose className="font-medium" />
      {released && result.final_output !== result.raw_agent_output ? (
        <TextDiff
          prose
          before={result.raw_agent_output}
          after={result.final_output}
          beforeLabel="Agent wrote"
          afterLabel="Delivered"
        />
      ) : (
        <TextBlock
          prose
          text={result.final_output}
          marks={released ? concernsAt(result.findings, '/raw_output') : []}
        />
      )}
      <div className="flex flex-wrap items-center gap-2 text-sm">
        {result.status !== 'allowed' && <StatusBadge status={result.status} />}
        {released && <Badge tone={mode.tone}>{mode.word}</Badge>}
        {result.draft && <Badge>{draftWords(result.draft)}</Badge>}
        {IDENTITY_FLAGS.filter((flag) => result.operator_identity_governance[flag]).map((flag) => (
          <Badge key={flag} tone="warn">
            {FLAG_WORDS[flag].name}
          </Badge>
        ))}
        <span className="text-muted">{result.gateway_reason}</span>
        <Link className="link" href={`/requests/${result.request_id}`}>
          {result.status === 'held' ? 'Review it' : 'See the trace'}
        </Link>
        {result.draft?.route === 'reuse' && (
          <Button size="sm" disabled={askAfresh.isPending} onClick={() => askAfresh.mutate()}>
            Ask afresh
          </Button>
        )}
      </div>
    </li>
  );
}
