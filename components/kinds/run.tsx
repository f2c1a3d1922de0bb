'use client';

import Link from 'next/link';
import { PrimitivePreview } from '@/components/runs/preview';
import { Flags } from '@/components/runs/sources';
import { DataClasses, LevelBadge, wordFor } from '@/components/runs/words';
import { Code, Fact, Facts, JsonView, MarkedText, marksAt, TextBlock } from '@/components/ui';
import { runPlanSchema } from '@/lib/wire/runs';
import type { DetailProps, KindView } from './view';

/** A run on the request page: all that its runtime will be given, and its primitive's preview. */
function RunDetail({ request, proposal: run }: DetailProps<'run'>) {
  const plan = runPlanSchema.safeParse(request.detail).data;
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <TextBlock prose text={run.request} marks={marksAt(request.findings, '/request')} />
      {run.parameters && (
        <JsonView value={run.parameters} pointer="/parameters" findings={request.findings} />
      )}
      {run.sources?.map(({ type, ref, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: sources may repeat, and never move
        <div key={index} className="flex flex-col gap-1">
          <p className="text-subtle text-xs">
            Untrusted · {wordFor(type)} · <MarkedText text={ref} />
          </p>
          {text !== undefined && <TextBlock prose text={text} />}
          <Flags flags={plan?.sources[index]?.flags} />
        </div>
      ))}
      {plan && (
        <>
          <Facts>
            <Fact label="Intent">{plan.intent && <Code>{plan.intent.intent}</Code>}</Fact>
            <Fact label="Adapter">{plan.adapter?.title ?? 'None fits'}</Fact>
            <Fact label="Side effects">{plan.intent && <LevelBadge level={plan.side_effect_level} />}</Fact>
            <Fact label="Data">
              <DataClasses classes={plan.data_classes} />
            </Fact>
            <Fact label="Folder">{run.cwd && <MarkedText text={run.cwd} />}</Fact>
          </Facts>
          {plan.primitives.map((primitive) => (
            <PrimitivePreview key={primitive.id} primitive={primitive} plan={plan} run={run} />
          ))}
        </>
      )}
      <Link href={`/runs/${request.id}`} className="link w-fit text-sm">
        See the run's seven steps
      </Link>
    </div>
  );
}

export const runView: KindView<'run'> = {
  word: 'Run',
  preview: ({ request }) => ({ text: request, prose: true }),
  Detail: RunDetail,
};
