'use client';

import { Timer } from 'lucide-react';
import { api, useCan } from '@/components/api';
import { FormDialog } from '@/components/form';
import { quorumOf } from '@/components/request/progress';
import type { Deciding } from '@/components/request/use-decision';
import { Button, ButtonLink, MarkedText, Notice, Section } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { TermsFields, termsIn } from './terms';

export function GrantOffer({ request, deciding }: { request: GateRequest; deciding: Deciding }) {
  const { id, digest, status, agent, findings } = request;
  const canApprove = useCan('approve');
  const isHeld = status === 'held';
  const isGrantable =
    request.kind === 'tool_call' &&
    ['held', 'approved', 'redeemed'].includes(status) &&
    quorumOf(request) === 1 &&
    !findings.some(({ category }) => category === 'agent' || category === 'integrity');

  async function submit(fields: FormData) {
    if (isHeld) {
      const reason = deciding.reason.trim() || undefined;
      deciding.setReason('');
      deciding.cancel();
      const decided = await api.post(`/v1/requests/${id}/decision`, { verdict: 'approve', digest, reason });
      if (decided.status !== 'approved') throw new Error(`It is ${decided.status}, so nothing was granted.`);
    }
    return api.post('/v1/grants', { request_id: id, ...termsIn(fields) });
  }

  if (request.grants) {
    return (
      <Notice
        icon={Timer}
        title={`Let through by a grant from ${request.grants.map(({ by }) => by).join(' and ')}`}
        action={<ButtonLink href="/policy?tab=grants">See grants</ButtonLink>}
      />
    );
  }
  if (!canApprove || !isGrantable || request.erased) return null;
  const action = isHeld ? 'Approve and grant' : 'Grant';
  return (
    <Section
      title="Will it need this again?"
      description="A grant lets this agent repeat this exact action for a while, without asking."
      actions={
        // Keyed, so that it closes if what is being decided changes behind it.
        <FormDialog
          key={`${digest} ${request.sentence}`}
          title={`Let ${agent.name} do this again`}
          description="It asks again if the action, a script that it runs or its target changes."
          trigger={
            <Button icon={Timer} disabled={isHeld && (!deciding.can.approve || deciding.editing !== null)}>
              Grant for a while…
            </Button>
          }
          action={action}
          done="Granted"
          submit={submit}
        >
          <p className="wrap-anywhere font-medium text-sm">
            <MarkedText text={request.sentence} />
          </p>
          <TermsFields />
        </FormDialog>
      }
    />
  );
}
