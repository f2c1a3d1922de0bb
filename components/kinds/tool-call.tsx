'use client';

import { Terminal, Wrench } from 'lucide-react';
import { useState } from 'react';
import { CopyButton, Field, humanize, JsonView, MarkedText, marksAt, Textarea } from '@/components/ui';
import { type Json, pointerTo } from '@/lib/core/json';
import type { Finding } from '@/lib/wire/finding';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { EditorProps, KindView } from './view';

const FINGERPRINT = /\[\d+ bytes, sha256:[\da-f]{64}\]/;

/** The field that holds a tool call's shell command, if it has one. */
function commandOf({ input }: ToolCall): { field: string; text: string } | undefined {
  for (const field of ['command', 'cmd']) {
    const text = input[field];
    if (typeof text === 'string') return { field, text };
  }
  return undefined;
}

export function ToolCallView({ call, findings }: { call: ToolCall; findings: readonly Finding[] }) {
  const command = commandOf(call);
  // Bash's description is the agent's account of the command, and is shown with its other claims.
  const isShownElsewhere = (field: string) =>
    field === command?.field || (field === 'description' && call.tool === 'Bash');
  const rest = Object.entries(call.input).filter(([field]) => !isShownElsewhere(field));
  const Icon = command ? Terminal : Wrench;
  return (
    <div className="min-w-0 divide-y rounded-lg border bg-sunken">
      <div className="flex items-center gap-2 py-1 pr-1 pl-3.5 text-subtle text-xs">
        <Icon aria-hidden className="size-3.5 shrink-0" />
        <p className="min-w-0 flex-1">
          <MarkedText text={call.tool} className="font-medium text-fg" />
          {call.cwd && (
            <>
              {' in '}
              <MarkedText text={call.cwd} />
            </>
          )}
        </p>
        <CopyButton text={command?.text ?? JSON.stringify(call.input, null, 2)} label="Copy the action" />
      </div>
      {command && (
        <pre className="px-3.5 py-3.5 text-sm leading-6 md:text-base md:leading-7">
          <MarkedText text={command.text} marks={marksAt(findings, pointerTo('input', command.field))} />
        </pre>
      )}
      {(rest.length > 0 || !command) && (
        <div className="px-3.5 py-3">
          <JsonView bare value={Object.fromEntries(rest)} pointer="/input" findings={findings} />
        </div>
      )}
      {FINGERPRINT.test(JSON.stringify(call.input)) && (
        <p className="px-3.5 py-2.5 text-muted text-xs">
          The file's content is not kept. Doorward has it only while a write waits for a person; after that,
          the record keeps its size and hash, so that your source code is not stored here.
        </p>
      )}
    </div>
  );
}

function parse(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A box for each field of the input: strings as they are, anything else as JSON. */
function ToolCallEditor({ proposal, onChange }: EditorProps<'tool_call'>) {
  const [fields, setFields] = useState(() =>
    Object.entries(proposal.input).map(([name, value]) => ({
      name,
      value: value as Json | undefined,
      plain: typeof value === 'string',
      text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    })),
  );

  const faultOf = ({ name, text, value }: (typeof fields)[number]) => {
    if (value === undefined) return 'This is not valid JSON.';
    return (
      name === commandOf(proposal)?.field && !text.trim() && 'It is empty. To run nothing, deny the request.'
    );
  };
  const change = (name: string, text: string) => {
    const next = fields.map((field) =>
      field.name === name ? { ...field, text, value: field.plain ? text : parse(text) } : field,
    );
    setFields(next);
    const input = Object.fromEntries(next.map((field) => [field.name, field.value ?? null]));
    onChange(next.some(faultOf) ? null : { ...proposal, input });
  };

  return fields
    .filter(({ name }) => !(proposal.tool === 'Bash' && name === 'description'))
    .map((field, index) => (
      <Field key={field.name} label={humanize(field.name)} error={faultOf(field)}>
        <Textarea
          code
          autoFocus={index === 0}
          className={index > 0 ? 'min-h-9!' : undefined}
          value={field.text}
          onChange={(event) => change(field.name, event.target.value)}
        />
      </Field>
    ));
}

export const toolCallView: KindView<'tool_call'> = {
  word: 'Tool call',
  preview(call, findings) {
    const command = commandOf(call);
    if (command) return { text: command.text, marks: marksAt(findings, pointerTo('input', command.field)) };
    const { file_path, path, url } = call.input;
    const target = [file_path, path, url].find((value) => typeof value === 'string');
    return { text: `${call.tool} ${target ?? JSON.stringify(call.input)}` };
  },
  Detail: ({ proposal, request }) => <ToolCallView call={proposal} findings={request.findings} />,
  Editor: ToolCallEditor,
};
