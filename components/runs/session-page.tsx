'use client';

import Link from 'next/link';
import { useApi, useFilters, withParams } from '@/components/api';
import { Fact, Facts, formatTime, Loaded, MarkedText, Page, PageHeader, Section } from '@/components/ui';
import { ReceiptView } from './receipt';

const PATH = '/v1/sessions/receipt';

export function SessionPage() {
  const [params] = useFilters('session_id', 'agent_id');
  const query = useApi(PATH, params, { live: true });
  return (
    <Page>
      <PageHeader
        title="Session receipt"
        description="What one agent session did, with no prompt, argument or output."
        back={{ href: '/runs?view=sessions', label: 'Sessions' }}
      />
      <Loaded query={query}>
        {(receipt) => (
          <>
            <Facts>
              <Fact label="Session">
                <Link className="link" href={withParams('/history', params)}>
                  <MarkedText text={params.session_id} />
                </Link>
              </Fact>
              <Fact label="Agent">{receipt.agent.name}</Fact>
              <Fact label="Client">{receipt.runtime}</Fact>
              <Fact label="Adapter">{receipt.adapterId}</Fact>
              <Fact label="First request">{formatTime(receipt.startedAt)}</Fact>
              <Fact label="Last request">{receipt.endedAt && formatTime(receipt.endedAt)}</Fact>
            </Facts>
            <Section title="Receipt">
              <ReceiptView receipt={receipt} path={PATH} params={params} />
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}
