'use client';

import { TriangleAlert } from 'lucide-react';
import { Badge, Fact, Facts, JsonView, Panel } from '@/components/ui';
import type { Run } from '@/lib/wire/kinds/run';
import type { Primitive } from '@/lib/wire/pwcli';
import type { RunPlan } from '@/lib/wire/runs';
import { listOf, wordFor } from './words';

const UNDO = {
  immediate_rollback: { word: 'Can be rolled back', tone: 'neutral' },
  checkpoint_restore: { word: 'Restorable from a checkpoint', tone: 'neutral' },
  non_reversible: { word: 'Cannot be undone', tone: 'danger' },
} as const;

/** Fields that the gateway knows itself. A run's parameters cannot stand in for them. */
function knownFields({ adapter, policies, intent, ...plan }: RunPlan): Map<string, string | undefined> {
  const yesNo = (value?: boolean) => (value ? 'Yes' : 'No');
  return new Map([
    ['adapterId', adapter?.id],
    ['intent', intent?.intent],
    ['policyId', policies.map(({ id }) => id).join(', ')],
    ['redactionStages', listOf([...new Set(policies.flatMap(({ stages }) => stages))])],
    ['sideEffectLevel', wordFor(plan.side_effect_level)],
    ['dataClasses', listOf(plan.data_classes)],
    ['humanReviewRequired', yesNo(policies.some(({ review }) => review))],
    ['auditRequired', yesNo(adapter?.auditRequired)],
  ]);
}

/** The approval preview, laid out by a registered primitive and by nothing that a model wrote. */
export function PrimitivePreview({
  primitive,
  plan,
  run,
}: {
  primitive: Primitive;
  plan: RunPlan;
  run: Run;
}) {
  const {
    previewFields = [],
    costFields = [],
    riskLabels = [],
    undoPolicy,
    primaryAction,
  } = primitive.ux ?? {};
  const known = knownFields(plan);
  const parameters = new Map(Object.entries(run.parameters ?? {}));
  const shown = (field: string) => {
    if (known.has(field)) return known.get(field) || 'None';
    if (!parameters.has(field)) return <span className="text-subtle">Not given</span>;
    return (
      <>
        <JsonView bare value={parameters.get(field)} />
        <span className="text-subtle text-xs">The agent's claim</span>
      </>
    );
  };
  return (
    <Panel data-primitive={primitive.id} className="flex flex-col gap-3">
      <div>
        <div className="flex flex-wrap items-center justify-between gap-2">
          <p className="wrap-anywhere font-medium">{primitive.title}</p>
          {undoPolicy && <Badge tone={UNDO[undoPolicy].tone}>{UNDO[undoPolicy].word}</Badge>}
        </div>
        <p className="wrap-anywhere text-muted text-sm">{primitive.summary}</p>
      </div>
      <Facts>
        <Fact label="Approving means">{primaryAction}</Fact>
        {[...new Set([...previewFields, ...costFields])].map((field) => (
          <Fact key={field} label={wordFor(field)}>
            {shown(field)}
          </Fact>
        ))}
      </Facts>
      {[...new Set(riskLabels)].map((label) => (
        <p key={label} className="wrap-anywhere flex gap-1.5 text-sm text-warn">
          <TriangleAlert aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          {label}
        </p>
      ))}
    </Panel>
  );
}
