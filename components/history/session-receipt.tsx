'use client';

import { useApi } from '@/components/api';
import { ReceiptView } from '@/components/runs/receipt';
import { Fact, Facts, formatTime, Loaded, Section } from '@/components/ui';

const PATH = '/v1/sessions/receipt';

export function SessionReceipt({ session }: { session: { session_id: string; agent_id: string } }) {
  return (
    <Loaded query={useApi(PATH, session, { live: true })}>
      {(receipt) => (
        <Section title="Receipt" description="What the session did, with no prompt, argument or output.">
          <Facts>
            <Fact label="Client">{receipt.runtime}</Fact>
            <Fact label="Adapter">{receipt.adapterId}</Fact>
            <Fact label="First request">{formatTime(receipt.startedAt)}</Fact>
            <Fact label="Last request">{receipt.endedAt && formatTime(receipt.endedAt)}</Fact>
          </Facts>
          <ReceiptView receipt={receipt} path={PATH} params={session} />
        </Section>
      )}
    </Loaded>
  );
}
