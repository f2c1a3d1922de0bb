'use client';

import { Terminal, Wrench } from 'lucide-react';
import { useKindView } from '@/components/slots';
import { CopyButton, JsonView, MarkedText, marksAt, Notice } from '@/components/ui';
import { pointerTo } from '@/lib/core/json';
import type { Finding } from '@/lib/wire/finding';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Proposal } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import { commandOf } from './describe';

function ToolCallView({ call, findings }: { call: ToolCall; findings: readonly Finding[] }) {
  const command = commandOf(call);
  // Bash's description is the agent's account of the command, and is shown with its other claims.
  const isShownElsewhere = (field: string) =>
    field === command?.field || (field === 'description' && call.tool === 'Bash');
  const rest = Object.entries(call.input).filter(([field]) => !isShownElsewhere(field));
  const Icon = command ? Terminal : Wrench;
  return (
    <div className="min-w-0 divide-y rounded-lg border bg-sunken">
      <div className="flex items-center gap-2 py-1 pr-1 pl-3.5 text-subtle text-xs">
        <Icon aria-hidden className="size-3.5 shrink-0" />
        <p className="min-w-0 flex-1">
          <MarkedText text={call.tool} className="font-medium text-fg" />
          {call.cwd && (
            <>
              {' in '}
              <MarkedText text={call.cwd} />
            </>
          )}
        </p>
        <CopyButton text={command?.text ?? JSON.stringify(call.input, null, 2)} label="Copy the action" />
      </div>
      {command && (
        <pre className="px-3.5 py-3.5 text-sm leading-6 md:text-base md:leading-7">
          <MarkedText text={command.text} marks={marksAt(findings, pointerTo('input', command.field))} />
        </pre>
      )}
      {(rest.length > 0 || !command) && (
        <div className="px-3.5 py-3">
          <JsonView bare value={Object.fromEntries(rest)} pointer="/input" findings={findings} />
        </div>
      )}
    </div>
  );
}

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

/** A request's whole action with its risky spans marked, in its kind's own view where there is one. */
export function ActionView({ request }: { request: GateRequest }) {
  const view = useKindView(request.kind);
  if (!request.proposal) {
    return <Notice title="Its content was erased">The ledger keeps the entry, and still verifies.</Notice>;
  }
  if (view) return <view.Detail request={request} />;
  return <ProposalView proposal={request.proposal} findings={request.findings} />;
}
