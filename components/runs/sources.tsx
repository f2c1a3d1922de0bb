'use client';

import { TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import { useApi } from '@/components/api';
import { sessionHref } from '@/components/history/links';
import { Badge, List, ListRow, MarkedText, RelativeTime, Section } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import type { SourceRead } from '@/lib/wire/runs';
import { listOf, wordFor } from './words';

export function Flags({ flags = [] }: { flags?: string[] }) {
  if (flags.length === 0) return null;
  return (
    <p className="flex w-full gap-1.5 text-warn text-xs">
      <TriangleAlert aria-hidden className="mt-px size-3.5 shrink-0" />
      Appears to hold instructions: {listOf(flags).toLowerCase()}
    </p>
  );
}

export function SourceList({ sources }: { sources: SourceRead[] }) {
  return (
    <List>
      {sources.map(({ type, ref, flags, at }) => (
        <ListRow key={`${type} ${ref} ${at}`} className="flex-wrap gap-y-1">
          <Badge>{wordFor(type)}</Badge>
          <MarkedText text={ref} className="min-w-0 flex-1 basis-48 text-xs" />
          <span className="text-subtle text-xs">
            <RelativeTime at={at} />
          </span>
          <Flags flags={flags} />
        </ListRow>
      ))}
    </List>
  );
}

/** On a tool call's page: the untrusted text that its session or run had read by then. */
export function ReadBefore({ request }: { request: GateRequest }) {
  const { id, kind, session_id, parent_id, agent } = request;
  const enabled = kind === 'tool_call' && Boolean(session_id ?? parent_id);
  const sources = useApi(`/v1/requests/${id}/sources`, {}, { enabled, live: false }).data?.items;
  if (!sources?.length) return null;
  return (
    <Section
      title="Read before this"
      description="Text from outside can steer an agent. Check that the person asked for this action."
      actions={
        session_id && (
          <Link className="link text-sm" href={sessionHref(session_id, agent.id, 'receipt')}>
            Session receipt
          </Link>
        )
      }
    >
      <SourceList sources={sources} />
    </Section>
  );
}
