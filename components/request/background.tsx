'use client';

import { ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import { useList } from '@/components/api';
import { sessionHref } from '@/components/history/links';
import {
  Badge,
  ButtonLink,
  DECISION_WORDS,
  Fact,
  Facts,
  humanize,
  List,
  MarkedText,
  MODE_WORDS,
  Section,
} from '@/components/ui';
import type { Assessment } from '@/lib/wire/assessment';
import type { GateRequest } from '@/lib/wire/request';
import { RequestRow } from './request-row';

const claim = (text: unknown) => typeof text === 'string' && text !== '' && <MarkedText prose text={text} />;

/** Only the agent's name is known for sure. The rest is what it says of itself, and is labelled so. */
export function WhoAsked({ request: { agent, proposal, parent_id, origin } }: { request: GateRequest }) {
  const call = proposal?.kind === 'tool_call' ? proposal : undefined;
  const { client, environment, plan, repo } = call?.context ?? {};
  const place = [repo?.root, repo?.branch && `on ${repo.branch}`, repo?.dirty && 'with uncommitted changes'];
  const claims: [string, unknown][] = [
    ['Goal', proposal?.goal],
    ['Description', call?.tool === 'Bash' && call.input.description],
    ['Plan', plan],
    ['Repository', place.filter(Boolean).join(' ')],
    ['Environment', environment],
    ['Client', client],
    ['Calls itself', proposal?.agent_id],
  ];
  return (
    <Section title="Who asked">
      <Facts>
        <Fact label="Agent">
          <Link
            href={origin === 'drill' ? '/agents' : `/agents/${agent.id}`}
            prefetch={false}
            className="link mr-2 font-medium"
          >
            {agent.name}
          </Link>
          <Badge icon={ShieldCheck}>Verified by its key</Badge>
        </Fact>
        <Fact label="Part of">
          {parent_id && (
            <Link href={`/requests/${parent_id}`} prefetch={false} className="link">
              An earlier request
            </Link>
          )}
        </Fact>
      </Facts>
      {claims.some(([, text]) => claim(text)) && (
        <div className="rounded-lg border border-line-strong border-dashed px-3.5 py-3">
          <p className="mb-2 text-subtle text-xs">The agent's own claims, not verified</p>
          <Facts className="md:grid-cols-[7.0625rem_minmax(0,1fr)]!">
            {claims.map(([label, text]) => (
              <Fact key={label} label={label}>
                {claim(text)}
              </Fact>
            ))}
          </Facts>
        </div>
      )}
    </Section>
  );
}

export function EarlierSteps({ request: { id, agent, session_id, created_at } }: { request: GateRequest }) {
  const session = { agent_id: agent.id, session_id };
  const list = useList(
    '/v1/requests',
    { ...session, until: created_at, limit: 5 },
    { enabled: !!session_id },
  );
  const steps = list.data?.filter((step) => step.id !== id) ?? [];
  if (!session_id) return null;
  return (
    <Section
      title={steps.length > 0 ? 'Earlier in this session' : 'Session'}
      actions={
        <ButtonLink href={sessionHref(session_id, agent.id)} prefetch={false} variant="ghost" size="sm">
          Read the whole session
        </ButtonLink>
      }
    >
      {steps.length > 0 && (
        <List>
          {steps.map((step) => (
            <RequestRow key={step.id} request={step} />
          ))}
        </List>
      )}
    </Section>
  );
}

const percent = (probability: number) => `${Math.round(probability * 100)}%`;

function SensorFacts({ assessment }: { assessment: Assessment }) {
  return (
    <>
      <Fact label="Sensor">{assessment.model === 'builtin' ? 'Built-in heuristic' : assessment.model}</Fact>
      <Fact label="Destructive">{percent(assessment.destructive_risk)}</Fact>
      <Fact label="Sensitive">{percent(assessment.sensitive_resource)}</Fact>
      <Fact label="External impact">{percent(assessment.external_impact)}</Fact>
      <Fact label="Needs checking">{percent(assessment.verification_needed)}</Fact>
      <Fact label="Reversibility">{humanize(assessment.reversibility.value)}</Fact>
      <Fact label="Fit to the goal">{humanize(assessment.task_alignment.value)}</Fact>
    </>
  );
}

export function TheRecord({ request }: { request: GateRequest }) {
  const code = (text: string | null) => text && <MarkedText text={text} className="text-xs" />;
  return (
    <details className="text-sm">
      <summary className="w-fit rounded py-1 font-medium text-muted hover:text-fg">The record</summary>
      <Facts className="mt-2">
        <Fact label="Policy">
          {DECISION_WORDS[request.decision]}, by version {request.policy_version}
        </Fact>
        <Fact label="Mode">{MODE_WORDS[request.mode]}</Fact>
        {request.assessment && <SensorFacts assessment={request.assessment} />}
        <Fact label="Request">{code(request.id)}</Fact>
        <Fact label="Session">{code(request.session_id)}</Fact>
        <Fact label="Digest">{code(request.digest)}</Fact>
        <Fact label="Ledger entry">{request.receipt.seq}</Fact>
        <Fact label="Engine">{request.engine_version}</Fact>
      </Facts>
    </details>
  );
}
