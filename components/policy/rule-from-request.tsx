'use client';

import { useCan } from '@/components/api';
import { ButtonLink, Section } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';

/** Offered once the request is settled: while it is held, the page has one job. */
export function RuleFromRequest({
  request: { id, kind, status, decision, origin, erased },
}: {
  request: GateRequest;
}) {
  if (!useCan('admin') || kind !== 'tool_call' || status === 'held' || origin === 'drill' || erased)
    return null;
  const wasAsked = decision === 'HUMAN_APPROVAL' || decision === 'FRONTIER_REVIEW';
  if (wasAsked ? status === 'denied' : decision !== 'ALLOW') return null;
  return (
    <Section
      title="Make a rule from this"
      actions={
        <ButtonLink href={`/policy?${wasAsked ? 'allow' : 'ask'}=${id}`} prefetch={false}>
          {wasAsked ? 'Stop asking about this' : 'Always ask about this'}
        </ButtonLink>
      }
    />
  );
}
