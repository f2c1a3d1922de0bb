'use client';

import Link from 'next/link';
import { ProposalView } from '@/components/request/action-view';
import { FindingList } from '@/components/request/findings';
import {
  DecisionBadge,
  Fact,
  Facts,
  formatTime,
  humanize,
  JsonDiff,
  JsonView,
  MarkedText,
  MODE_WORDS,
  Notice,
  StatusBadge,
  TextBlock,
} from '@/components/ui';
import type { Assessment } from '@/lib/wire/assessment';
import type { Ruling, TraceStep } from '@/lib/wire/traces';

const prose = (text: string | undefined) => text && <MarkedText prose text={text} />;

function Probability({ label, value, answer }: { label: string; value: number; answer?: string }) {
  const percent = `${Math.round(value * 100)}%`;
  return (
    <Fact label={label}>
      <span className="flex flex-wrap items-center gap-x-3">
        <span aria-hidden className="h-1.5 w-24 overflow-hidden rounded-full bg-hover">
          <span className="block h-full bg-current text-subtle" style={{ width: percent }} />
        </span>
        {answer ? `${humanize(answer)}, ${percent} sure` : percent}
      </span>
    </Fact>
  );
}

function Answers({ assessment }: { assessment: Assessment }) {
  const { model, task_alignment: fit, reversibility, handling } = assessment;
  return (
    <Facts>
      <Fact label="Sensor">{model === 'builtin' ? 'Built-in heuristic' : model}</Fact>
      <Probability label="Destructive" value={assessment.destructive_risk} />
      <Probability label="Sensitive" value={assessment.sensitive_resource} />
      <Probability label="External impact" value={assessment.external_impact} />
      <Probability label="Needs checking" value={assessment.verification_needed} />
      <Probability label="Fit to the goal" value={fit.confidence} answer={fit.value} />
      <Probability label="Reversibility" value={reversibility.confidence} answer={reversibility.value} />
      <Probability label="Handling" value={handling.confidence} answer={handling.value} />
    </Facts>
  );
}

function RulingFacts({ ruling }: { ruling: Ruling }) {
  const { decision, policy_decision } = ruling;
  return (
    <Facts>
      <Fact label="Decision">
        <DecisionBadge decision={decision} />
      </Fact>
      <Fact label="First concluded">
        {policy_decision !== decision && <DecisionBadge decision={policy_decision} />}
      </Fact>
      <Fact label="Status">
        <StatusBadge status={ruling.status} />
      </Fact>
      <Fact label="Reason">{prose(ruling.reason)}</Fact>
      <Fact label="Advice">{prose(ruling.advice)}</Fact>
      <Fact label="To verify">{prose(ruling.verification?.requirements.join('\n'))}</Fact>
      <Fact label="Warnings">{prose(ruling.warnings?.join('\n'))}</Fact>
      <Fact label="Mode">{MODE_WORDS[ruling.mode]}</Fact>
      <Fact label="Policy version">{ruling.policy_version}</Fact>
    </Facts>
  );
}

function EntryFacts({ facts }: { facts: NonNullable<TraceStep['facts']> }) {
  const { retry_id, ...rest } = facts;
  return (
    <>
      {typeof retry_id === 'string' && (
        <Link href={`/traces/${retry_id}`} prefetch={false} className="link w-fit text-sm">
          The trace of the retry
        </Link>
      )}
      {Object.keys(rest).length > 0 && <JsonView value={rest} />}
    </>
  );
}

export function StepDetail({ step, steps }: { step: TraceStep; steps: TraceStep[] }) {
  const { type, proposal, findings, assessment, ruling, review, note, facts } = step;
  const ofEntry = steps.filter(({ seq }) => seq === step.seq);
  const replaced = steps.findLast((earlier) => earlier.seq < step.seq && earlier.proposal)?.proposal;
  // The rules are shown with the action that they mark.
  const action = type === 'findings' && findings?.length ? ofEntry[0]?.proposal : proposal;
  return (
    <div className="flex min-w-0 flex-col gap-4">
      {step.erased && <Notice title="Its content was erased">The ledger keeps the entry.</Notice>}
      {action && <ProposalView proposal={action} findings={ofEntry.flatMap((each) => each.findings ?? [])} />}
      {proposal?.kind === 'tool_call' && proposal.goal && (
        <Facts>
          <Fact label="Claimed goal">{prose(proposal.goal)}</Fact>
        </Facts>
      )}
      {proposal && replaced && <JsonDiff before={replaced} after={proposal} />}
      {assessment && <Answers assessment={assessment} />}
      {ruling && <RulingFacts ruling={ruling} />}
      {review && 'model' in review && (
        <Facts>
          <Fact label="Model">{review.model}</Fact>
          <Fact label="Its answer">{humanize(review.decision.toLowerCase())}</Fact>
        </Facts>
      )}
      {findings && findings.length > 0 && <FindingList findings={findings} />}
      {type === 'findings' && findings?.length === 0 && (
        <p className="text-muted text-sm">No built-in rule, and none of yours, had anything to say.</p>
      )}
      {note && <TextBlock prose text={note} />}
      {facts && <EntryFacts facts={facts} />}
      <p className="wrap-anywhere text-subtle text-xs">
        {formatTime(step.at)} · ledger entry {step.seq}, <span className="font-mono">{step.event}</span>, by{' '}
        {step.actor.name}
      </p>
    </div>
  );
}
