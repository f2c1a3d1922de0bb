'use client';

import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import { api, useList, useMe } from '@/components/api';
import { Form, typedIn } from '@/components/form';
import { ButtonLink, Field, Input, Notice, Page, PageHeader } from '@/components/ui';
import { MODES } from '@/lib/core/vocabulary';
import { AgentFields } from './connect';
import { MODE_HINTS } from './mode';

function Confirmed({ name }: { name: string }) {
  const agents = useList('/v1/agents', {}, { live: true, refetchInterval: 2000 }).data;
  const agent = agents?.find((each) => each.name === name && each.has_key);
  if (!agent) {
    return (
      <Notice tone="info" title="Waiting for your machine">
        If the command has stopped, or shows another code, run it again.
      </Notice>
    );
  }
  return (
    <Notice
      tone="info"
      title={`${name} is connected, in ${agent.mode} mode`}
      action={<ButtonLink href={`/agents/${agent.id}`}>See the agent</ButtonLink>}
    >
      {MODE_HINTS[agent.mode]} Your terminal says what is left to do.
    </Notice>
  );
}

/** Where `doorward connect` sends its person. */
export function ConnectPage() {
  const params = useSearchParams();
  const { email, tenant } = useMe();
  const [confirmed, setConfirmed] = useState<string>();
  const [code, machine] = [params.get('code') ?? '', params.get('machine')?.split('.')[0]];
  return (
    <Page className="max-w-xl!">
      <PageHeader
        title="Connect your machine"
        description={`Its coding agents will work for ${email} in ${tenant.name}. They can propose, and never approve.`}
      />
      {confirmed ? (
        <Confirmed name={confirmed} />
      ) : (
        <Form
          action="Connect this machine"
          submit={async (fields) => {
            const name = typedIn(fields, 'name').trim();
            const mode = MODES.find((each) => each === fields.get('mode'));
            await api.post('/v1/connections/confirm', { user_code: typedIn(fields, 'code'), name, mode });
            return name;
          }}
          onDone={setConfirmed}
        >
          <Field
            label="Code"
            hint="Go on only if you ran doorward connect yourself, and your terminal shows this code."
            className="max-w-xs"
          >
            <Input
              name="code"
              required
              defaultValue={code}
              autoComplete="off"
              className="font-mono uppercase"
            />
          </Field>
          <AgentFields name={[email?.split('@')[0], machine].filter(Boolean).join('-').slice(0, 100)} />
        </Form>
      )}
    </Page>
  );
}
