import { resolve } from 'node:path';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { ToolUse } from '../agents/client';
import { textOrNothing } from '../agents/dialect';
import type { CallNote } from './notes';
import { shortened } from './proposal';
import { nameFor } from './state';

const NOTE_CHARACTERS = 1_000;
const WRITING_TOOL = /write|edit|patch|create|move/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** What ties a `post` event to its `pre`. */
export const callName = ({ id, tool, input }: ToolUse): string =>
  id ?? `${tool} ${nameFor(JSON.stringify(input))}`;

export const mayHaveRun = ({ status, handed_over }: CallNote): boolean =>
  status === 'allowed' || status === 'redeemed' || handed_over === true;

/** A call with no id may come back with other arguments, after an edit: then it is the tool's last unfinished one. */
export function noteOf(notes: CallNote[], use: ToolUse): CallNote | undefined {
  const open = use.id ? notes : notes.filter((note) => mayHaveRun(note) && !note.outcome);
  const name = callName(use);
  const exact = open.find(({ call }) => call === name);
  return exact ?? (use.id ? undefined : open.findLast(({ call }) => call.startsWith(`${use.tool} `)));
}

function filesNamed({ tool, input }: ToolCall): string[] {
  if (tool === 'apply_patch')
    return [...String(input.command).matchAll(PATCHED_FILE)].flatMap(([, path]) => path?.trim() ?? []);
  return [input.file_path, input.notebook_path, input.path].flatMap((path) => textOrNothing(path) ?? []);
}

/** A masked call as a session's notes keep it: never a file's content. */
export function describeCall(masked: ToolCall): Pick<CallNote, 'action' | 'text' | 'files'> {
  const files = filesNamed(masked);
  const command = masked.tool === 'apply_patch' ? undefined : textOrNothing(masked.input.command);
  const text = shortened(command ?? [masked.tool, ...files].join(' '), NOTE_CHARACTERS);
  const written = WRITING_TOOL.test(masked.tool) ? files.map((path) => resolve(masked.cwd ?? '', path)) : [];
  return {
    action: nameFor(`${masked.tool}\n${text}`),
    text,
    files: written.length > 0 ? written : undefined,
  };
}
