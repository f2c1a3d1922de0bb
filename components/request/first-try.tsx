'use client';

import { useApi } from '@/components/api';
import { List, MarkedText, Section } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { RequestRow } from './request-row';

function Earlier({ id }: { id: string }) {
  const first = useApi(`/v1/requests/${id}`).data;
  if (!first) return null;
  const vote = first.votes.findLast(({ reason }) => reason);
  return (
    <Section title="The first try">
      <List>
        <RequestRow request={first} />
      </List>
      {vote?.reason && (
        <p className="mt-2 text-muted text-sm">
          {vote.name}: <MarkedText prose text={vote.reason} />
        </p>
      )}
    </Section>
  );
}

/** The refused call that this one repeats in other words. */
export function FirstTry({ request }: { request: GateRequest }) {
  const id = request.findings.find((finding) => finding.earlier_request_id)?.earlier_request_id;
  return id ? <Earlier id={id} /> : null;
}
