import { Fact, Facts, Notice, TextBlock } from '@/components/ui';
import type { Draft, DraftStep } from '@/lib/wire/kinds/answer';

const ROLE_WORDS: Record<DraftStep['role'], string> = {
  draft: 'Draft',
  critique: 'Criticism',
  revision: 'Revision',
};

/** Who wrote an answer that the gateway drafted, step by step where several models did. */
export function DraftSteps({ draft: { drafter, steps, fell_back } }: { draft: Draft }) {
  if (!steps) {
    return (
      <Facts>
        <Fact label="Drafted by">{drafter}</Fact>
      </Facts>
    );
  }
  return (
    <div className="flex min-w-0 flex-col gap-2">
      {fell_back && (
        <Notice tone="warn" title="This is the first draft">
          A later step failed, so it was not revised.
        </Notice>
      )}
      <p className="font-medium text-subtle text-xs">How it was drafted</p>
      <ol aria-label="Drafting steps" className="flex min-w-0 flex-col gap-2 wrap-anywhere text-sm">
        {steps.map(({ role, model, text, error }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the steps never change, and one model may take two alike
          <li key={index}>
            {text === undefined ? (
              `${ROLE_WORDS[role]} by ${model} failed: ${error}.`
            ) : (
              <details>
                <summary className="cursor-pointer py-1">
                  {ROLE_WORDS[role]} by {model}
                </summary>
                <TextBlock text={text} prose />
              </details>
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}
