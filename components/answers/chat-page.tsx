'use client';

import { Send } from 'lucide-react';
import { useState } from 'react';
import { api, useApi, useCan } from '@/components/api';
import { Form } from '@/components/form';
import { Button, Field, Notice, Page, PageHeader, Textarea } from '@/components/ui';
import { isRecord } from '@/lib/core/json';
import type { ChatResult } from '@/lib/wire/answers';
import { type ChatDraft, EXAMPLES } from './chat-scenes';
import { ChatTurn } from './chat-turn';

const BLANK: ChatDraft = { prompt: '', answer: '', scene: '' };

function sceneOf(text: string): Record<string, unknown> | undefined {
  try {
    const scene: unknown = JSON.parse(text.trim() || '{}');
    return isRecord(scene) ? scene : undefined;
  } catch {
    return undefined;
  }
}

function Composer({ onResult }: { onResult: (result: ChatResult) => void }) {
  const [draft, setDraft] = useState(BLANK);
  const [sceneOpen, setSceneOpen] = useState(false);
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
      submit={() =>
        api.post('/v1/console/chat', {
          ...scene,
          prompt: draft.prompt,
          raw_output: draft.answer || undefined,
        })
      }
      onDone={(result) => {
        onResult(result);
        setDraft(BLANK);
        setSceneOpen(false);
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

export function ChatPage() {
  const [turns, setTurns] = useState<ChatResult[]>([]);
  const canSend = useCan('approve');
  const add = (result: ChatResult) =>
    setTurns((earlier) => [result, ...earlier.filter((turn) => turn.request_id !== result.request_id)]);
  return (
    <Page>
      <PageHeader
        title="Chat"
        description="Send a prompt, or paste an agent's answer, and see what the gateway delivers. It is recorded like any other request."
      />
      {canSend ? (
        <Composer onResult={add} />
      ) : (
        <Notice>Only operators and admins can send messages here.</Notice>
      )}
      <ol aria-label="Exchanges, newest first" aria-live="polite" className="flex flex-col gap-5">
        {turns.map((turn) => (
          <ChatTurn key={turn.request_id} sent={turn} onResult={add} />
        ))}
      </ol>
    </Page>
  );
}
