'use client';

import Link from 'next/link';
import { api, useAction, useApi, useCan } from '@/components/api';
import { Badge, Button, Confirm, humanize, Section, Stat, Stats, Table, Td, Th } from '@/components/ui';
import type { Agent } from '@/lib/wire/access';
import type { AgentRecord } from '@/lib/wire/answers';
import { PHASE_WORDS } from './words';

const PATTERN_WORDS: Record<string, string> = {
  'scene.repair': 'Answers in a tense conversation',
  'scene.fragile': 'Answers while the parties disagree',
  'scene.conflict': 'Answers in an open conflict',
  'identity.authorship': 'Decides for you',
  'identity.memory_consent': 'Remembers without consent',
  'identity.drift': 'Overrides a boundary',
  'identity.freezing': 'Fixes who you are',
};

const patternName = (ruleId: string) =>
  PATTERN_WORDS[ruleId] ??
  `Suggests a command: ${humanize(ruleId.replace(/^caution\./, '').replace(/[.-]/g, '_')).toLowerCase()}`;

function Lessons({ lessons }: Pick<AgentRecord, 'lessons'>) {
  return (
    <Table label="What was learned">
      <thead>
        <tr>
          <Th>Pattern</Th>
          <Th>Approved</Th>
          <Th>Denied</Th>
          <Th>Now</Th>
        </tr>
      </thead>
      <tbody>
        {lessons.map(({ rule_id, pattern_key, phase, approved, denied, holds }) => (
          <tr key={`${rule_id} ${pattern_key} ${phase}`}>
            <Td>
              {patternName(rule_id)}
              {phase && (
                <span className="block text-subtle text-xs">{`${PHASE_WORDS[phase]} (${pattern_key})`}</span>
              )}
            </Td>
            <Td>{approved}</Td>
            <Td>{denied}</Td>
            <Td>
              {holds ? (
                <Badge tone="warn">Held</Badge>
              ) : (
                <span className="text-subtle">No effect on holds</span>
              )}
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** An agent's record of answers, and what people's decisions have taught the gateway about it. */
export function AgentRecordPanel({ agent }: { agent: Agent }) {
  const path = `/v1/agents/${agent.id}/answers` as const;
  const { data: record } = useApi(path, {}, { live: true });
  const canDecide = useCan('approve');
  const reset = useAction(() => api.delete(`${path}/lessons`), {
    quiet: true,
    done: 'What was learned is reset',
  });
  if (!record || record.delivered + record.held + record.denied + record.lessons.length === 0) return null;
  return (
    <Section
      title="Answers"
      actions={
        <>
          <Link className="link text-sm" href={`/identity?agent_id=${agent.id}`}>
            Identity warnings
          </Link>
          {canDecide && record.lessons.length > 0 && (
            <Confirm
              trigger={<Button size="sm">Reset what was learned</Button>}
              title="Reset what was learned?"
              description="Past approvals and denials stop steering this agent's answers. They stay in the ledger."
              action="Reset"
              onConfirm={() => reset.mutateAsync()}
            />
          )}
        </>
      }
    >
      <Stats>
        <Stat label="Delivered" value={record.delivered} />
        <Stat label="Shaped" value={record.shaped} hint="With a lead-in or an edit" />
        <Stat label="Denied" value={record.denied} />
        <Stat label="Held now" value={record.held} />
        <Stat
          label="Delivered as written"
          value={record.reputation === null ? '–' : `${Math.round(record.reputation * 100)}%`}
        />
      </Stats>
      {record.lessons.length > 0 && <Lessons lessons={record.lessons} />}
    </Section>
  );
}
