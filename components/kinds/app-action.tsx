'use client';

import Link from 'next/link';
import { useState } from 'react';
import { withParams } from '@/components/api';
import { RiskBadge } from '@/components/apps/badges';
import { RequestExecution } from '@/components/apps/execution-view';
import { Fact, Facts, Field, humanize, JsonView, MarkedText, Textarea } from '@/components/ui';
import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { storedDetail } from '@/lib/judges/stored';
import { type AppAction, DEFAULT_APP } from '@/lib/wire/kinds/app-action';
import type { DetailProps, EditorProps, KindView } from './view';

function ActionDetail({ request, proposal }: DetailProps<'app_action'>) {
  const { findings, status, outcome } = request;
  const { target, owner, exception } = storedDetail('app_action', request) ?? {};
  const words = (text: string | undefined) => text && <MarkedText text={text} prose />;
  return (
    <div className="flex min-w-0 flex-col gap-5">
      <Facts>
        <Fact label="Action">
          <span className="flex flex-wrap items-center gap-x-2">
            {target && <MarkedText text={target.title} prose className="font-medium" />}
            <MarkedText text={proposal.action_id} className="text-subtle" />
            {target && <RiskBadge risk={target.risk} />}
          </span>
        </Fact>
        <Fact label="The app says">{words(target?.description)}</Fact>
        <Fact label="App">
          <Link className="link" href={withParams('/apps', { app: proposal.app })}>
            {proposal.app}
          </Link>
        </Fact>
        <Fact label="Business owner">{words(owner)}</Fact>
        <Fact label="Exception">{words(exception && `${exception.id}: ${exception.reason}`)}</Fact>
        {Object.entries(target?.contract.audit ?? {}).map(([name, value]) => (
          <Fact key={name} label={words(name)}>
            {words(String(value))}
          </Fact>
        ))}
      </Facts>
      {proposal.input !== undefined && (
        <JsonView value={proposal.input} pointer="/input" findings={findings} />
      )}
      <RequestExecution
        requestId={request.id}
        follow={status === 'held' || (status === 'redeemed' && !outcome)}
      />
    </div>
  );
}

function ActionEditor({ proposal, onChange }: EditorProps<'app_action'>) {
  const [text, setText] = useState(JSON.stringify('input' in proposal ? proposal.input : {}, null, 2));
  const [error, setError] = useState<string>();

  const change = (typed: string) => {
    setText(typed);
    try {
      onChange({ ...proposal, input: JSON.parse(typed) });
      setError(undefined);
    } catch (fault) {
      onChange(null);
      setError(`This is not JSON: ${messageOf(fault)}`);
    }
  };
  return (
    <Field
      label="Input"
      hint="It is checked against the action's schema and preconditions again."
      error={error}
    >
      <Textarea code autoFocus value={text} onChange={(event) => change(event.target.value)} />
    </Field>
  );
}

function inWords({ app, action_id, input }: AppAction): string {
  const textOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  const fields = isRecord(input)
    ? Object.entries(input).map(([name, value]) => `${name}: ${textOf(value)}`)
    : [textOf(input)];
  return [humanize(action_id) + (app === DEFAULT_APP ? '' : ` in ${app}`), ...fields]
    .filter(Boolean)
    .join(' · ');
}

export const appActionView: KindView<'app_action'> = {
  word: 'App action',
  preview: (action) => ({ text: inWords(action), prose: true }),
  Detail: ActionDetail,
  Editor: ActionEditor,
};
