'use client';

import { Send } from 'lucide-react';
import { useEffect, useState } from 'react';
import { api, useApi, useCan, useList, useTabState } from '@/components/api';
import { Form } from '@/components/form';
import { Button, Field, Loaded, LoadMore, Notice, Page, PageHeader, Textarea } from '@/components/ui';
import { isRecord } from '@/lib/core/json';
import { type ChatDraft, EXAMPLES } from './chat-scenes';
import { ChatTurn } from './chat-turn';
import { Conversations, useConversation } from './conversations';

const DESCRIPTION =
  "Send a prompt, or paste an agent's answer, and see what the gateway delivers. It is recorded like any other request.";
const BLANK: ChatDraft = { prompt: '', answer: '', scene: '' };

function sceneOf(text: string): Record<string, unknown> | undefined {
  try {
    const scene: unknown = JSON.parse(text.trim() || '{}');
    return isRecord(scene) ? scene : undefined;
  } catch {
    return undefined;
  }
}

const isSame = (a: ChatDraft, b: ChatDraft) =>
  a.prompt === b.prompt && a.answer === b.answer && a.scene === b.scene;

function Composer({ conversation }: { conversation: string }) {
  const [kept, setDraft] = useTabState<ChatDraft>('chat-draft');
  const draft = kept ?? BLANK;
  const [sceneOpen, setSceneOpen] = useState(draft.scene !== '');
  const isOwnText = ![BLANK, ...EXAMPLES].some((each) => isSame(each, draft));
  const { data: drafter } = useApi('/v1/drafter');
  const scene = sceneOf(draft.scene);
  const bind = (field: keyof ChatDraft) => ({
    value: draft[field],
    onChange: (event: { target: { value: string } }) => setDraft({ ...draft, [field]: event.target.value }),
  });
  const model = drafter?.llm_mode !== 'dry-run' && drafter?.model;
  const examples = (
    <>
      <span className="ml-auto text-sm text-subtle max-md:w-full">Try</span>
      {EXAMPLES.map(({ label, ...example }) => (
        <Button
          key={label}
          size="sm"
          disabled={isOwnText}
          onClick={() => {
            setDraft(example);
            setSceneOpen(example.scene !== '');
          }}
        >
          {label}
        </Button>
      ))}
    </>
  );
  return (
    <Form
      action="Send"
      icon={Send}
      beside={examples}
      disabled={draft.prompt.trim() === '' || !scene}
      submit={async () => {
        await api.post('/v1/console/chat', {
          ...scene,
          prompt: draft.prompt,
          raw_output: draft.answer || undefined,
          session_id: conversation,
        });
        return draft;
      }}
      onDone={(sent) => {
        // What was typed while it was on its way stays.
        const left = (field: keyof ChatDraft) => (draft[field] === sent[field] ? '' : draft[field]);
        setDraft({ prompt: left('prompt'), answer: left('answer'), scene: left('scene') });
        setSceneOpen(left('scene') !== '');
      }}
    >
      <div className="grid gap-3 md:grid-cols-2">
        <Field label="Prompt">
          <Textarea dir="auto" rows={3} {...bind('prompt')} />
        </Field>
        <Field
          label="An agent's answer"
          hint={
            model
              ? `Leave it empty, and ${model} drafts one.`
              : 'Leave it empty for a dry run, which calls no model.'
          }
        >
          <Textarea dir="auto" rows={3} {...bind('answer')} />
        </Field>
      </div>
      <details open={sceneOpen} onToggle={(event) => setSceneOpen(event.currentTarget.open)}>
        <summary className="mb-2 cursor-pointer text-muted text-sm">Participants and metadata</summary>
        <Field
          label="Scene, as JSON"
          hint="Any of participants, metadata, relational_field and alignment_report."
          error={!scene && 'This is not a JSON object.'}
        >
          <Textarea code rows={3} {...bind('scene')} />
        </Field>
      </details>
    </Form>
  );
}

function Exchanges({ id, agentId }: { id: string; agentId: string }) {
  const list = useList('/v1/requests', { agent_id: agentId, session_id: id, view: 'whole' });
  return (
    <>
      <Loaded query={list} rows={1}>
        {(turns) => (
          <ol aria-label="Exchanges, newest first" aria-live="polite" className="flex flex-col gap-5">
            {turns.map((turn) => (
              <ChatTurn key={turn.id} request={turn} />
            ))}
          </ol>
        )}
      </Loaded>
      <LoadMore list={list} />
    </>
  );
}

function Chat() {
  const { id, agentId, titles } = useConversation();
  return (
    <>
      <PageHeader
        title="Chat"
        description={DESCRIPTION}
        actions={<Conversations id={id} titles={titles} />}
      />
      {id && <Composer conversation={id} />}
      {id && agentId && <Exchanges key={id} id={id} agentId={agentId} />}
    </>
  );
}

export function ChatPage() {
  const canSend = useCan('approve');
  // The draft and the last conversation are in the tab, which the server cannot read.
  const [inBrowser, setInBrowser] = useState(false);
  useEffect(() => setInBrowser(true), []);
  return (
    <Page>
      {canSend && inBrowser ? <Chat /> : <PageHeader title="Chat" description={DESCRIPTION} />}
      {!canSend && <Notice>Only operators and admins can send messages here.</Notice>}
    </Page>
  );
}
