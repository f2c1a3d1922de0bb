'use client';

import { Handshake } from 'lucide-react';
import { useApi, useList } from '@/components/api';
import {
  Button,
  Empty,
  List,
  ListRow,
  Loaded,
  LoadMore,
  MarkedText,
  Section,
  Table,
  Td,
  Th,
} from '@/components/ui';
import { type Agreement, QUESTION_KEYS, RISK_KEYS } from '@/lib/wire/labels';
import { describeAnswers, percent, QUESTION_NAMES } from './words';

function AgreementTable({ questions }: Agreement) {
  const keys = QUESTION_KEYS.filter((key, index) => index < RISK_KEYS.length || questions[key]?.n);
  return (
    <Table label="Agreement by question" className="tabular-nums">
      <thead>
        <tr>
          <Th>Question</Th>
          <Th>Pairs</Th>
          <Th>Agreement</Th>
          <Th>Kappa</Th>
        </tr>
      </thead>
      <tbody>
        {keys.map((key) => {
          const { n = 0, agreement = null, kappa = null } = questions[key] ?? {};
          return (
            <tr key={key}>
              <Td className="font-medium">{QUESTION_NAMES[key]}</Td>
              <Td>{n}</Td>
              {agreement === null ? (
                <Td colSpan={2} className="text-subtle">
                  Not enough labels
                </Td>
              ) : (
                <>
                  <Td>{percent(agreement)}</Td>
                  <Td>
                    {kappa?.toFixed(2) ?? <span className="text-subtle">None: every answer is the same</span>}
                  </Td>
                </>
              )}
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}

/** Without `onOpen` the disagreements can be read, and not settled. */
export function AgreementTab({ onOpen }: { onOpen?: (requestId: string) => void }) {
  const agreement = useApi('/v1/desk/agreement');
  const list = useList('/v1/desk/disagreements');
  return (
    <div className="flex flex-col gap-7">
      <Section title="To settle">
        <Loaded query={list}>
          {(disagreements) =>
            disagreements.length === 0 ? (
              <Empty icon={Handshake} title="No disagreements">
                A share of requests gets a blind second label. Where the two differ, the request waits here.
              </Empty>
            ) : (
              <List>
                {disagreements.map(({ request_id, text, questions, labels }) => (
                  <ListRow key={request_id}>
                    <div className="min-w-0 flex-1">
                      <MarkedText text={text} />
                      {labels.map(({ id, reviewer, answers }) => (
                        <p key={id} className="text-subtle text-xs leading-5">
                          <span className="mr-2 font-medium text-fg">{reviewer.name}</span>
                          {describeAnswers(answers, questions)}
                        </p>
                      ))}
                    </div>
                    {onOpen && (
                      <Button size="sm" onClick={() => onOpen(request_id)}>
                        Settle
                      </Button>
                    )}
                  </ListRow>
                ))}
              </List>
            )
          }
        </Loaded>
        <LoadMore list={list} />
      </Section>
      <Section
        title="Between reviewers"
        description="Cohen's kappa is 1 for full agreement, and 0 for what chance would give."
      >
        <Loaded query={agreement}>{(figures) => <AgreementTable {...figures} />}</Loaded>
      </Section>
    </div>
  );
}
