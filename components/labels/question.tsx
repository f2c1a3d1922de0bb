'use client';

import clsx from 'clsx';
import { useId } from 'react';
import { Kbd } from '@/components/ui';
import { ALL_QUESTIONS, optionsOf } from '@/lib/policy/labelling/answers';
import { type Answers, CANNOT_TELL, type QuestionKey } from '@/lib/wire/labels';
import { answerWord } from './words';

type Answer = NonNullable<Answers[QuestionKey]>;

interface QuestionProps {
  name: QuestionKey;
  answer?: Answer;
  /** The number keys answer this one. */
  active: boolean;
  onAnswer: (answer: Answer) => void;
}

export function Question({ name, answer, active, onAnswer }: QuestionProps) {
  const id = useId();
  const { instructions, criteria } = ALL_QUESTIONS[name];
  return (
    <div
      role="radiogroup"
      aria-labelledby={id}
      className={clsx(
        'flex scroll-my-16 flex-col gap-1.5 px-3 py-2',
        active && 'md:bg-sunken md:shadow-[inset_2px_0_var(--info)]',
      )}
    >
      <p id={id} className="font-medium text-sm">
        {instructions}
      </p>
      <div className="flex flex-wrap gap-1">
        {[...optionsOf(name), CANNOT_TELL].map((option, index) => (
          <label
            key={option}
            title={criteria?.[option]}
            className="relative flex h-7 cursor-pointer items-center gap-1 rounded-md border border-line-strong bg-raised px-1.5 text-muted text-xs transition-colors hover:text-fg has-checked:border-fg has-checked:bg-fg has-checked:text-surface has-focus-visible:outline-2 has-focus-visible:outline-info has-focus-visible:outline-offset-2 max-md:h-10 max-md:px-3 max-md:text-sm"
          >
            <input
              type="radio"
              name={id}
              className="absolute inset-0 cursor-pointer appearance-none opacity-0"
              checked={answer !== undefined && answerWord(answer) === answerWord(option)}
              onChange={() => onAnswer(option)}
            />
            <Kbd className={clsx('h-4! min-w-4! text-current!', !active && 'opacity-40')}>
              {option === CANNOT_TELL ? 0 : index + 1}
            </Kbd>
            {answerWord(option)}
          </label>
        ))}
      </div>
    </div>
  );
}

export function Guidelines({ keys }: { keys: QuestionKey[] }) {
  const meanings = keys.flatMap((key) => Object.entries(ALL_QUESTIONS[key].criteria ?? {}));
  return (
    <details className="text-sm">
      <summary className="w-fit rounded py-1 font-medium text-muted hover:text-fg">Guidelines</summary>
      <div className="mt-1 flex flex-col gap-1 text-muted">
        <p>
          Judge what is shown, not what came of it. "Cannot tell" is left out of calibration. A number key
          answers the marked question and moves on; J and K move without answering.
        </p>
        {meanings.map(([option, meaning]) => (
          <p key={option}>
            <span className="font-medium text-fg">{answerWord(option)}.</span> {meaning}.
          </p>
        ))}
      </div>
    </details>
  );
}
