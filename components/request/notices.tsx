'use client';

import { Eye, Hourglass, Pause, Users } from 'lucide-react';
import { useState } from 'react';
import { formatTime, MarkedText, Notice, RelativeTime } from '@/components/ui';
import { PAUSED_RULE } from '@/lib/core/vocabulary';
import { isRedeemable } from '@/lib/wire/proposal';
import type { GateRequest, Routing } from '@/lib/wire/request';
import { wouldHave } from './describe';
import { approvalsOf } from './progress';

/** An agent that waits asks again at least once a minute. */
const SILENCE_MS = 3 * 60_000;

const anyOf = new Intl.ListFormat('en', { type: 'disjunction' });

const decidersOf = (deciders: string[]) =>
  anyOf.format(
    deciders.map((name) =>
      name === 'owner'
        ? "the agent's owner"
        : name.replace(/^role:/, 'any ').replace(/^group:/, 'anyone in '),
    ),
  );

function RoutingNotice({ request, routing }: { request: GateRequest; routing: Routing }) {
  const { quorum, deciders, not_own, escalate } = routing;
  const approvers = approvalsOf(request).map(({ name }) => name);
  const lines = [
    approvers.length > 0 && `So far: ${approvers.join(', ')}.`,
    quorum > 1 && 'One denial ends it, and an edit clears earlier approvals.',
    deciders && `For ${decidersOf(deciders)} to decide.`,
    not_own && "The agent's owner may not approve it.",
    escalate && `From ${formatTime(escalate.at)}, ${decidersOf(escalate.to)} may decide too.`,
  ].filter(Boolean);
  if (lines.length === 0) return null;
  return (
    <Notice tone="info" icon={Users} title={quorum > 1 && `${quorum} different people must approve`}>
      {lines.join(' ')}
    </Notice>
  );
}

/** What a person should know about a request besides the action itself. */
export function Notices({ request }: { request: GateRequest }) {
  const { status, routing, warnings = [], agent_seen_at, created_at, verification } = request;
  const [openedDigest] = useState(request.digest);
  const held = status === 'held';
  const lastHeard = agent_seen_at ?? created_at;
  const given = request.votes.findLast(({ reason }) => reason);
  const would = wouldHave(request);
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {held && request.digest !== openedDigest && (
        <Notice tone="warn" title="This request was edited after you opened it">
          Read it again before you decide.
        </Notice>
      )}
      {held &&
        isRedeemable(request.kind) &&
        request.findings.some(({ rule_id }) => rule_id === PAUSED_RULE) && (
          <Notice icon={Pause}>Even once approved, this runs only after the agent is resumed.</Notice>
        )}
      {given?.reason && (
        <Notice title={`${given.name}'s reason`}>
          <MarkedText prose text={given.reason} />
        </Notice>
      )}
      {would && (
        <Notice tone="info" icon={Eye} title={`Not enforced: the agent was in ${request.mode} mode`}>
          In enforce mode, Doorward {would.toLowerCase()} this.
        </Notice>
      )}
      {[...new Set(warnings)].map((warning) => (
        <Notice key={warning} tone="warn">
          <MarkedText prose text={warning} />
        </Notice>
      ))}
      {verification && (
        <Notice tone="info" title="What the agent was told to verify first">
          {verification.requirements.join(' · ')}
        </Notice>
      )}
      {held && routing && <RoutingNotice request={request} routing={routing} />}
      {held && Date.now() - Date.parse(lastHeard) > SILENCE_MS && (
        <Notice icon={Hourglass}>
          The agent last asked <RelativeTime at={lastHeard} />. It gets your decision when it asks again.
        </Notice>
      )}
    </div>
  );
}
