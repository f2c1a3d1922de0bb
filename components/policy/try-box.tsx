'use client';

import { useMutation } from '@tanstack/react-query';
import { type FormEvent, useState } from 'react';
import { api } from '@/components/api';
import { ProposalView } from '@/components/request/action-view';
import { FindingList } from '@/components/request/findings';
import {
  Button,
  DecisionBadge,
  Field,
  Input,
  MarkedText,
  Notice,
  Section,
  Segmented,
  Textarea,
  useModKey,
} from '@/components/ui';
import type { Trial } from '@/lib/wire/policy';
import type { ProposalInput } from '@/lib/wire/proposal';
import type { Draft } from './use-draft';

const WORKSPACE = { cwd: '/home/dev/project', context: { home: '/home/dev' } };

/** JSON is a proposal, a tool call or a whole request; anything else is a shell command. */
function proposalFrom(text: string): ProposalInput {
  if (!/^\s*\{\s*"/.test(text))
    return { kind: 'tool_call', tool: 'Bash', input: { command: text }, ...WORKSPACE };
  try {
    const value = JSON.parse(text);
    if (value.proposal?.kind) return value.proposal;
    return value.kind ? value : { kind: 'tool_call', input: {}, ...WORKSPACE, ...value };
  } catch {
    throw new Error('It begins like JSON, but is not valid JSON.');
  }
}

function Outcome({ trial: { proposal, verdict, passed, needs }, under }: { trial: Trial; under: string }) {
  const findings = [
    ...verdict.findings,
    ...passed.map((match) => ({ ...match, category: 'routine', decision: 'ALLOW' as const })),
  ];
  return (
    <>
      <Section title={`Under ${under}`}>
        <p role="status" className="flex flex-wrap items-center gap-2 font-medium">
          <DecisionBadge decision={verdict.decision} />
          <MarkedText prose text={verdict.reason} />
        </p>
        <ProposalView proposal={proposal} findings={verdict.findings} />
        {needs && (
          <Notice>
            A real request would first go to the {needs === 'review' ? 'reviewer' : needs}, which a trial does
            not call.
          </Notice>
        )}
        {verdict.warnings?.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
      </Section>
      <Section
        title="Rules that match"
        description={findings.length > 0 ? 'The strictest comes first, and wins.' : 'None.'}
      >
        {findings.length > 0 && <FindingList findings={findings} />}
      </Section>
    </>
  );
}

export function TryBox({ draft }: { draft: Draft }) {
  const [text, setText] = useState('');
  const [agent, setAgent] = useState('');
  const [choice, setChoice] = useState<'draft' | 'live'>('draft');
  const modKey = useModKey();
  const usesDraft = draft.changed && choice === 'draft';
  const trial = useMutation({
    networkMode: 'always',
    async mutationFn(withDraft: boolean) {
      if (withDraft && !draft.document)
        throw new Error('Your draft has errors. Mend them, or try the live policy.');
      const document = withDraft ? draft.document : undefined;
      return api.post('/v1/policy/try', {
        proposal: proposalFrom(text),
        document,
        agent: agent.trim() || undefined,
      });
    },
  });
  function submit(event: FormEvent) {
    event.preventDefault();
    if (text.trim()) trial.mutate(usesDraft);
  }
  return (
    <div className="flex flex-col gap-6">
      <form onSubmit={submit} className="flex flex-col gap-3">
        <Field
          label="A shell command, or a proposal as JSON"
          hint={`Nothing runs, and nothing is recorded. A command is judged as if in ${WORKSPACE.cwd}. ${modKey}+Enter tries it.`}
          error={trial.error?.message}
        >
          <Textarea
            code
            value={text}
            placeholder={'git push --force origin main\n{"tool": "refund", "input": {"amount": 250}}'}
            onChange={(event) => setText(event.target.value)}
            onKeyDown={(event) => event.key === 'Enter' && (event.metaKey || event.ctrlKey) && submit(event)}
          />
        </Field>
        <div className="flex flex-wrap items-end gap-3">
          <Field label="Agent" className="w-48">
            <Input
              value={agent}
              maxLength={256}
              placeholder="Optional"
              onChange={(event) => setAgent(event.target.value)}
            />
          </Field>
          {draft.changed && (
            <Segmented
              label="Policy to try"
              options={[
                { value: 'draft', label: 'Your draft' },
                { value: 'live', label: 'Live' },
              ]}
              value={choice}
              onChange={setChoice}
            />
          )}
          <Button
            type="submit"
            variant={draft.changed ? 'secondary' : 'primary'}
            busy={trial.isPending}
            disabled={!text.trim() || (usesDraft && draft.checking)}
          >
            Try it
          </Button>
        </div>
      </form>
      {trial.data && (
        <Outcome trial={trial.data} under={trial.variables ? 'your draft' : 'the live policy'} />
      )}
    </div>
  );
}
