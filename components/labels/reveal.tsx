'use client';

import { DecisionBadge, MarkedText } from '@/components/ui';
import { disputedKeys, keysIn } from '@/lib/policy/labelling/answers';
import type { Answers, Reveal } from '@/lib/wire/labels';
import { describeAnswers } from './words';

/** The machine's verdict, and where the other reviewers differ from `mine`, or without it from each other. */
export function Revealed({ reveal: { verdict, others }, mine }: { reveal: Reveal; mine?: Answers }) {
  const all = [...others.map(({ answers }) => answers), ...(mine ? [mine] : [])];
  return (
    <div className="flex min-w-0 flex-col gap-1.5 text-sm">
      <p>
        <span className="mr-2 text-subtle">The policy said</span>
        <DecisionBadge decision={verdict.decision} />{' '}
        <MarkedText prose text={verdict.sentence} className="ml-1" />
      </p>
      {others.map(({ id, reviewer, answers, note }) => {
        const keys = disputedKeys(mine ? [mine, answers] : all).filter((key) =>
          keysIn(answers).includes(key),
        );
        return (
          <p key={id} className="text-muted">
            <span className="font-medium text-fg">{reviewer.name}</span>{' '}
            {keys.length > 0 ? `said ${describeAnswers(answers, keys)}.` : 'agrees.'}{' '}
            {note && <MarkedText prose text={`“${note}”`} />}
          </p>
        );
      })}
    </div>
  );
}
