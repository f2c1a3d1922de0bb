'use client';

import clsx from 'clsx';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi, useList } from '@/components/api';
import { RequestRow } from '@/components/request/request-row';
import {
  Badge,
  ButtonLink,
  Code,
  Fact,
  Facts,
  formatTime,
  JsonView,
  List,
  Loaded,
  LoadMore,
  Notice,
  Page,
  PageHeader,
  Section,
  StatusBadge,
  TextBlock,
} from '@/components/ui';
import type { Run } from '@/lib/wire/kinds/run';
import type { RunPlan, RunRecord } from '@/lib/wire/runs';
import { PrimitivePreview } from './preview';
import { ReceiptView } from './receipt';
import { SourceList } from './sources';
import { DataClasses, LevelBadge, listOf, RunStateBadge, tallyOf } from './words';

const COMPILED_BY: Record<RunPlan['compiled_by'], string> = {
  name: 'Named by the agent',
  caller: 'Written by the agent, and not registered',
  words: "Matched to the request's words",
  model: 'Chosen by the configured model',
};

function Step({
  number,
  title,
  reached = true,
  children,
}: {
  number: number;
  title: string;
  reached?: boolean;
  children: ReactNode;
}) {
  return (
    <li className="group flex gap-3 md:gap-4">
      <div aria-hidden className="flex flex-col items-center">
        <span
          className={clsx(
            'flex size-6 shrink-0 items-center justify-center rounded-full border font-medium text-xs tabular-nums',
            reached ? 'border-line-strong bg-sunken' : 'border-dashed text-subtle',
          )}
        >
          {number}
        </span>
        <span className="flex-1 border-l group-last:hidden" />
      </div>
      <Section title={title} className="flex-1 pt-0.5 pb-7 text-sm">
        {reached ? children : <p className="text-subtle">Not reached.</p>}
      </Section>
    </li>
  );
}

const Folded = ({ title, children }: { title: string; children: ReactNode }) => (
  <details className="min-w-0">
    <summary className="w-fit cursor-pointer py-1 text-muted hover:text-fg">{title}</summary>
    <div className="mt-1.5">{children}</div>
  </details>
);

function ToolCalls({ runId }: { runId: string }) {
  const list = useList('/v1/requests', { parent_id: runId });
  if (!list.data?.length) return null;
  return (
    <>
      <List>
        {list.data.map((request) => (
          <RequestRow key={request.id} request={request} />
        ))}
      </List>
      <LoadMore list={list} />
    </>
  );
}

function Steps({ record, plan, run }: { record: RunRecord; plan: RunPlan; run: Run }) {
  const { request, receipt, read, context_pack, provenance, sources, artifact } = record;
  const { intent, adapter } = plan;
  const compiled = intent !== null && plan.questions.length === 0;
  return (
    <ol>
      <Step number={1} title="Compile the intent">
        <TextBlock prose text={run.request} />
        {intent && (
          <Facts>
            <Fact label="Intent">
              <Code>{intent.intent}</Code>
            </Fact>
            <Fact label="Compiled">
              {COMPILED_BY[plan.compiled_by]}, {Math.round(intent.confidence * 100)}% confident
            </Fact>
            <Fact label="Side effects">
              <LevelBadge level={plan.side_effect_level} />
            </Fact>
            <Fact label="Data">
              <DataClasses classes={plan.data_classes} />
            </Fact>
          </Facts>
        )}
        {!compiled && (
          <Notice tone={request.status === 'blocked' ? 'danger' : 'info'}>{request.reason}</Notice>
        )}
      </Step>

      <Step number={2} title="Select primitives" reached={compiled}>
        {plan.primitives.map((primitive) => (
          <PrimitivePreview key={primitive.id} primitive={primitive} plan={plan} run={run} />
        ))}
        {plan.primitives.length === 0 && (
          <p className="text-muted">
            No registered primitive allows this intent. Its fallback route is{' '}
            <Code>{intent?.fallbackRoute}</Code>.
          </p>
        )}
      </Step>

      <Step number={3} title="Select an adapter" reached={compiled}>
        {adapter ? (
          <p>
            <span className="font-medium">{adapter.title}</span> <Code>{adapter.id}</Code> is the least
            privileged adapter that fits.
          </p>
        ) : (
          <Notice tone="danger" title="No adapter fits this run">
            {plan.passed_over.length === 0 && request.reason}
          </Notice>
        )}
        {plan.passed_over.map(({ adapter_id, why }) => (
          <p key={adapter_id} className="text-muted">
            Not <Code>{adapter_id}</Code>: {why}.
          </p>
        ))}
      </Step>

      <Step number={4} title="Redact" reached={adapter !== null}>
        <Facts>
          <Fact label="Found">{tallyOf(plan.redactions)}</Fact>
          <Fact label="Policies">
            {plan.policies.length === 0
              ? 'None; secrets are masked all the same'
              : plan.policies.map(({ id, stages }) => (
                  <p key={id}>
                    <Code>{id}</Code> <span className="text-subtle">{listOf(stages).toLowerCase()}</span>
                  </p>
                ))}
          </Fact>
        </Facts>
        {context_pack && (
          <Folded title="Context pack, as recorded">
            <TextBlock text={context_pack} />
          </Folded>
        )}
      </Step>

      <Step number={5} title="Fence untrusted text" reached={adapter !== null}>
        {read.length > 0 ? <SourceList sources={read} /> : <p className="text-muted">It has read none.</p>}
      </Step>

      <Step number={6} title="Hold changes and sensitive data" reached={adapter !== null}>
        <p className="wrap-anywhere flex flex-wrap items-center gap-2">
          <StatusBadge
            status={
              request.status === 'redeemed' ? (request.decided_at ? 'approved' : 'allowed') : request.status
            }
          />
          {request.reason}
        </p>
        <ToolCalls runId={request.id} />
      </Step>

      <Step number={7} title="Record provenance and the receipt">
        <ReceiptView receipt={receipt} path={`/v1/runs/${request.id}/receipt`} />
        <Folded title="Provenance, source and artifact records">
          <JsonView value={{ provenance, artifact, sources }} />
        </Folded>
      </Step>
    </ol>
  );
}

export function RunPage() {
  const { id } = useParams<{ id: string }>();
  const query = useApi(`/v1/runs/${encodeURIComponent(id)}`, {}, { live: true });
  const request = query.data?.request;
  const held = request?.status === 'held';
  return (
    <Page>
      <PageHeader
        title="Run"
        back={{ href: '/history?kind=run', label: 'History' }}
        description={request && `Proposed by ${request.agent.name}, ${formatTime(request.created_at)}`}
        badges={
          <>
            {query.data && <RunStateBadge status={query.data.receipt.status} />}
            {request?.erased && <Badge>Erased</Badge>}
          </>
        }
        actions={
          request && (
            <ButtonLink variant={held ? 'primary' : 'secondary'} href={`/requests/${request.id}`}>
              {held ? 'Decide this run' : 'Open the request'}
            </ButtonLink>
          )
        }
      />
      <Loaded query={query} rows={6}>
        {(record) =>
          record.plan && record.request.proposal?.kind === 'run' ? (
            <Steps record={record} plan={record.plan} run={record.request.proposal} />
          ) : (
            <ReceiptView receipt={record.receipt} path={`/v1/runs/${record.request.id}/receipt`} />
          )
        }
      </Loaded>
    </Page>
  );
}
