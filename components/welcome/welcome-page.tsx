'use client';

import clsx from 'clsx';
import { Check, KeyRound, Send } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { AgentFields, ConnectLines, connectAgent } from '@/components/agents/connect';
import { useAction, useList, useTabState } from '@/components/api';
import { Form } from '@/components/form';
import { useHeld } from '@/components/queue/waiting';
import { PairPhone } from '@/components/team/pair-phone';
import { Button, ButtonLink, Page, PageHeader } from '@/components/ui';
import type { NewKey } from '@/lib/wire/access';
import { sendTestRequest } from './test-request';

/** Kept until the person moves on, so that neither a reload nor a visit to the test request loses the key. */
interface Visit {
  key: NewKey;
  /** Its first held request has been opened. */
  opened?: boolean;
}

interface StepProps {
  number: number;
  title: string;
  state: 'done' | 'now' | 'later';
  children?: ReactNode;
}

function Step({ number, title, state, children }: StepProps) {
  return (
    <li className="relative flex gap-4 pb-8 not-last:before:absolute not-last:before:top-9 not-last:before:bottom-1.5 not-last:before:left-3 not-last:before:w-px not-last:before:bg-line-strong">
      <span
        className={clsx(
          'flex h-7 w-6.25 shrink-0 items-center justify-center rounded-t-full rounded-b-xs pt-0.5 font-semibold text-xs',
          { done: 'bg-fg text-surface', now: 'bg-lamp text-black', later: 'bg-selected text-muted' }[state],
        )}
      >
        {state === 'done' ? <Check aria-label="Done" className="size-3.5" strokeWidth={3} /> : number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-3 pt-1">
        <h2 className={clsx('font-semibold', state === 'later' && 'text-subtle')}>{title}</h2>
        {children}
      </div>
    </li>
  );
}

export function WelcomePage() {
  const router = useRouter();
  const [visit, setVisit] = useTabState<Visit>('welcome');
  const agents = useList('/v1/agents', {}, { live: true }).data;
  // Not before the first fetch: the server, which renders this page too, knows nothing of the tab.
  const key = agents && visit?.key;
  const test = useAction((made: NewKey) => {
    setVisit({ key: made });
    return sendTestRequest(made.token);
  });

  // The new agent's first held request opens as soon as it arrives, from wherever it was sent.
  const first = useHeld().data?.find(({ agent }) => agent.id === key?.agent_id)?.id;
  useEffect(() => {
    if (!first || !visit || visit.opened) return;
    setVisit({ ...visit, opened: true });
    router.push(`/requests/${first}?from=welcome`);
  });

  const agent = agents?.find(({ id }) => id === key?.agent_id);
  const tested = (agent?.week.requests ?? 0) > 0;
  const afterKey = key ? 'now' : 'later';
  return (
    <Page className="max-w-3xl!">
      <PageHeader
        title="Welcome to Doorward"
        description="Harmless work goes straight through. What is risky waits here for you. See it happen in a minute."
      />
      <ol>
        <Step number={1} title="Create a key for your agent" state={key ? 'done' : 'now'}>
          {key ? (
            <p className="-mt-2 text-muted text-sm">
              {key.name} {agent ? `is in ${agent.mode} mode.` : 'has a key.'}{' '}
              {agent &&
                agent.mode !== 'enforce' &&
                'Its real work is recorded and not held, until you enforce on the Agents page.'}
            </p>
          ) : (
            <Form
              action="Create key"
              icon={KeyRound}
              submit={connectAgent}
              disabled={!agents}
              onDone={(made) => setVisit({ key: made })}
            >
              <AgentFields name="my-agent" />
            </Form>
          )}
        </Step>
        <Step number={2} title="Connect it with one line" state={afterKey}>
          {key && <ConnectLines token={key.token} />}
        </Step>
        <Step number={3} title="Decide your first request" state={tested ? 'done' : afterKey}>
          {key && (
            <>
              <p className="-mt-2 text-muted text-sm">
                The test proposes a force push in your agent's name, and opens when it arrives. Nothing runs,
                whatever you decide.
              </p>
              <Button
                variant={tested ? 'secondary' : 'primary'}
                icon={Send}
                className="self-start"
                busy={test.isPending}
                onClick={() => test.mutate(key)}
              >
                Send a test request
              </Button>
            </>
          )}
        </Step>
        <Step number={4} title="Take it with you" state={tested ? 'now' : 'later'}>
          {tested && <PairPhone />}
        </Step>
      </ol>
      <ButtonLink
        href="/queue"
        variant={tested ? 'primary' : 'secondary'}
        className="-mt-6 self-start"
        onClick={() => tested && setVisit(null)}
      >
        {tested ? 'Go to the queue' : 'Skip for now'}
      </ButtonLink>
    </Page>
  );
}
