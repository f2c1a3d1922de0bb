'use client';

import { viewOf } from '@/components/kinds';
import { ToolCallView } from '@/components/kinds/tool-call';
import { JsonView, Notice } from '@/components/ui';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';

/** A proposal of any kind, whole. It shows nothing of the verdict unless given findings. */
export function ProposalView({
  proposal,
  findings = [],
}: {
  proposal: Proposal;
  findings?: readonly Finding[];
}) {
  if (proposal.kind === 'tool_call') return <ToolCallView call={proposal} findings={findings} />;
  return <JsonView value={proposal} findings={findings} />;
}

/** A request's whole action with its risky spans marked. */
export function ActionView({ request }: { request: GateRequest }) {
  if (!request.proposal) {
    return <Notice title="Its content was erased">The ledger keeps the entry, and still verifies.</Notice>;
  }
  const { Detail } = viewOf(request.kind);
  return <Detail request={request} proposal={request.proposal} />;
}
