'use client';

import Link from 'next/link';
import { withParams } from '@/components/api';
import { Fact, Facts, JsonView, MarkedText } from '@/components/ui';
import type { AppDetail } from '@/lib/judges/app-action/types';
import type { GateRequest } from '@/lib/wire/request';
import { RiskBadge } from './badges';
import { RequestExecution } from './execution-view';

export function ActionDetail({ request }: { request: GateRequest }) {
  const { proposal, findings, status, outcome } = request;
  if (proposal?.kind !== 'app_action') return null;
  const { target, owner, exception } = (request.detail ?? {}) as AppDetail;
  const words = (text: string | undefined) => text && <MarkedText text={text} prose />;
  return (
    <div className="flex min-w-0 flex-col gap-5">
      <Facts>
        <Fact label="Action">
          <span className="flex flex-wrap items-center gap-x-2">
            {target && <MarkedText text={target.title} prose className="font-medium" />}
            <MarkedText text={proposal.action_id} className="text-subtle" />
            {target && <RiskBadge risk={target.risk} />}
          </span>
        </Fact>
        <Fact label="The app says">{words(target?.description)}</Fact>
        <Fact label="App">
          <Link className="link" href={withParams('/apps', { app: proposal.app })}>
            {proposal.app}
          </Link>
        </Fact>
        <Fact label="Business owner">{words(owner)}</Fact>
        <Fact label="Exception">{words(exception && `${exception.id}: ${exception.reason}`)}</Fact>
        {Object.entries(target?.contract.audit ?? {}).map(([name, value]) => (
          <Fact key={name} label={words(name)}>
            {words(String(value))}
          </Fact>
        ))}
      </Facts>
      {proposal.input !== undefined && (
        <JsonView value={proposal.input} pointer="/input" findings={findings} />
      )}
      <RequestExecution requestId={request.id} running={status === 'redeemed' && !outcome} />
    </div>
  );
}
