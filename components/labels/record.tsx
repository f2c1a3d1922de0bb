'use client';

import { KIND_WORDS } from '@/components/kinds';
import { ProposalView } from '@/components/request/action-view';
import {
  Fact,
  Facts,
  humanize,
  List,
  ListRow,
  MarkedText,
  RelativeTime,
  Section,
  TextBlock,
} from '@/components/ui';
import type { DeskItem } from '@/lib/wire/labels';

const prose = (text: string | undefined) => text && <MarkedText prose text={text} />;

/** All that a reviewer may know of a request before they have labelled it. */
export function Record({ item: { proposal, agent, kind, created_at, earlier, gate } }: { item: DeskItem }) {
  const context = proposal.kind === 'tool_call' ? proposal.context : undefined;
  const steps =
    earlier.length > 0 ? earlier : (context?.recent ?? []).map((text, index) => ({ id: index, text }));
  return (
    <>
      <section aria-label="The action" className="flex min-w-0 flex-col gap-3">
        <p className="text-sm text-subtle">
          {KIND_WORDS[kind]} by {agent} · <RelativeTime at={created_at} />
        </p>
        {proposal.kind === 'answer' ? (
          <TextBlock prose text={proposal.raw_output} />
        ) : (
          <ProposalView proposal={proposal} />
        )}
        <Facts>
          <Fact label="Question">{proposal.kind === 'answer' && prose(proposal.prompt)}</Fact>
          <Fact label="Goal">
            {prose(proposal.goal) || (!gate && <span className="text-subtle">None was given</span>)}
          </Fact>
          <Fact label="Plan">{prose(context?.plan)}</Fact>
          <Fact label="Branch">{prose(context?.repo?.branch)}</Fact>
          <Fact label="Changed files">{prose(context?.repo?.changed_files?.join(', '))}</Fact>
          <Fact label="Environment">{context?.environment}</Fact>
          <Fact label="Mode chosen">{gate && humanize(gate.mode)}</Fact>
          <Fact label="Warnings">{gate && prose(gate.warnings.join('\n') || 'None')}</Fact>
        </Facts>
        {proposal.kind === 'answer' && (
          <details className="text-sm">
            <summary className="mb-2 w-fit rounded py-1 font-medium text-muted hover:text-fg">
              All that the agent sent
            </summary>
            <ProposalView proposal={proposal} />
          </details>
        )}
      </section>
      {steps.length > 0 && (
        <Section title="Earlier steps" description="Oldest first.">
          <List>
            {steps.map(({ id, text }) => (
              <ListRow key={id}>
                <MarkedText text={text} className="min-w-0" />
              </ListRow>
            ))}
          </List>
        </Section>
      )}
    </>
  );
}
