'use client';

import { Flag } from 'lucide-react';
import { api, useAction, useApi, useCan } from '@/components/api';
import { Button, ButtonLink, Panel, Section } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { DraftedRule } from './drafted-rule';

function WrongCallMark({ id }: { id: string }) {
  const path = `/v1/requests/${id}/wrong-call` as const;
  const canMark = useCan('approve');
  const { data } = useApi(path, {}, { live: false });
  const mark = useAction((marked: boolean) => (marked ? api.post(path) : api.delete(path)));
  if (!data || (!data.draft && !canMark)) return null;
  if (!data.draft) {
    return (
      <Section
        title="Should this have gone through?"
        description="Mark it, and a narrow rule change is drafted for an admin to review."
        actions={
          <Button icon={Flag} busy={mark.isPending} onClick={() => mark.mutate(true)}>
            Wrong call
          </Button>
        }
      />
    );
  }
  return (
    <Section
      title="Wrong call"
      actions={
        canMark && (
          <Button size="sm" variant="ghost" busy={mark.isPending} onClick={() => mark.mutate(false)}>
            Take back
          </Button>
        )
      }
    >
      <Panel>
        <DraftedRule
          draft={data.draft}
          action={!data.draft.refusal && <ButtonLink href="/policy">Open in Policy</ButtonLink>}
        />
      </Panel>
    </Section>
  );
}

/** Offered once the request is settled: while it is held, the page has one job. */
export function WrongCallPanel({ request }: { request: GateRequest }) {
  const byRule = request.findings.some(
    ({ decision, category }) => decision !== 'ALLOW' && category !== 'agent',
  );
  const isStop = request.kind === 'tool_call' && request.decision !== 'ALLOW' && byRule;
  if (!isStop || request.status === 'held' || request.origin === 'drill' || request.erased) return null;
  return <WrongCallMark key={request.id} id={request.id} />;
}
