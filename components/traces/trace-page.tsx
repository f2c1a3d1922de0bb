'use client';

import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { useParams } from 'next/navigation';
import { useEffect } from 'react';
import { RawAndFinal } from '@/components/answers/raw-and-final';
import { useApi, useCan, useList, withParams } from '@/components/api';
import { RequestExecution } from '@/components/apps/execution-view';
import { sessionHref } from '@/components/history/links';
import { KIND_WORDS } from '@/components/kinds';
import { RequestBadge, RequestRow } from '@/components/request/request-row';
import { Sentence } from '@/components/request/sentence';
import {
  Badge,
  ButtonLink,
  Empty,
  List,
  Loaded,
  Page,
  PageHeader,
  RelativeTime,
  Section,
} from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import type { RequestTrace } from '@/lib/wire/traces';
import { LedgerBadge, LedgerState } from './ledger-state';
import { Stepper } from './stepper';
import { Verdicts } from './verdicts';

const BACK = { href: '/history', label: 'History' };

/** A trace costs a judging, so it is fetched again only when its own request has changed. */
function useTrace(id: string) {
  const path = `/v1/requests/${encodeURIComponent(id)}` as const;
  const trace = useApi(`${path}/trace`, {}, { live: false });
  const latest = useApi(path).data?.receipt.seq;
  const shown = trace.data?.request.receipt.seq;
  const { refetch } = trace;
  useEffect(() => {
    if (latest !== undefined && shown !== undefined && latest > shown) void refetch();
  }, [latest, shown, refetch]);
  return trace;
}

function Whereabouts({ request: { agent, session_id, parent_id, created_at } }: { request: GateRequest }) {
  const link = (href: string, words: string) => (
    <>
      {' · '}
      <Link href={href} prefetch={false} className="link">
        {words}
      </Link>
    </>
  );
  return (
    <span className="block text-subtle">
      {agent.name} · <RelativeTime at={created_at} />
      {session_id && link(sessionHref(session_id, agent.id), 'Its session')}
      {parent_id && link(`/traces/${parent_id}`, 'The request it is part of')}
      {' · Nothing executes in a replay'}
    </span>
  );
}

function Children({ parent_id }: { parent_id: string }) {
  const list = useList('/v1/requests', { parent_id, limit: 10 });
  if (!list.data?.length || list.isPlaceholderData) return null;
  const seeAll = (
    <ButtonLink href={withParams('/history', { parent_id })} prefetch={false} variant="ghost" size="sm">
      See all
    </ButtonLink>
  );
  return (
    <Section title="Requests made within it" actions={list.hasNextPage && seeAll}>
      <List>
        {list.data.map((child) => (
          <RequestRow key={child.id} request={child} href={`/traces/${child.id}`} />
        ))}
      </List>
    </Section>
  );
}

function Replay({
  trace: { request, steps, omitted_entries, replay, ledger, execution },
}: {
  trace: RequestTrace;
}) {
  const canLabel = useCan('label') && request.kind === 'tool_call' && !request.erased;
  return (
    <>
      <PageHeader
        title="Trace"
        back={BACK}
        badges={
          <>
            <RequestBadge request={request} />
            <Badge>{KIND_WORDS[request.kind]}</Badge>
            <LedgerBadge ledger={ledger} />
          </>
        }
        description={
          <>
            <span className="text-base text-fg">
              <Sentence text={request.sentence} />
            </span>
            <Whereabouts request={request} />
          </>
        }
        actions={
          <>
            {canLabel && (
              <ButtonLink href={withParams('/labels', { request: request.id })} prefetch={false}>
                Label it
              </ButtonLink>
            )}
            <ButtonLink href={`/requests/${request.id}`} prefetch={false}>
              Open the request
            </ButtonLink>
          </>
        }
      />
      {!ledger.verified && <LedgerState ledger={ledger} />}
      <Stepper steps={steps} omitted={omitted_entries} />
      {execution?.frame_before && (
        <Section title="In the app">
          <RequestExecution
            requestId={request.id}
            follow={request.status === 'redeemed' && !request.outcome}
          />
        </Section>
      )}
      {request.final_output !== null && (
        <Section title="The answer">
          <RawAndFinal request={request} />
        </Section>
      )}
      <Children parent_id={request.id} />
      <Verdicts replay={replay} />
      {ledger.verified && <LedgerState ledger={ledger} />}
    </>
  );
}

export function TracePage() {
  const query = useTrace(useParams<{ id: string }>().id);
  if (query.error?.status === 404) {
    return (
      <Page>
        <PageHeader title="Trace not found" back={BACK} />
        <Empty icon={SearchX} title="This tenant has no such request">
          Check that the link is whole, and that you are in the right tenant.
        </Empty>
      </Page>
    );
  }
  return (
    <Page>
      <Loaded query={query} rows={6}>
        {(trace) => <Replay trace={trace} />}
      </Loaded>
    </Page>
  );
}
