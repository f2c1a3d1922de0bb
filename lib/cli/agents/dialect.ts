// The shapes that Claude Code introduced and other clients follow, each with differences of its own.
import { resolve } from 'node:path';
import { isRecord, type JsonObject } from '@/lib/core/json';
import type { OutcomeBody } from '@/lib/wire/request';
import type { Answer, EventFacts, HookToInstall, Payload, Phase, ToolUse } from './client';

export const textOrNothing = (value: unknown) => (typeof value === 'string' && value ? value : undefined);

export const USUAL_EVENTS: Record<string, Phase> = {
  PreToolUse: 'pre',
  PostToolUse: 'post',
  UserPromptSubmit: 'prompt',
  Stop: 'stop',
};

export const usualEvent = (payload: Payload): EventFacts => ({
  sessionId: textOrNothing(payload.session_id),
  cwd: textOrNothing(payload.cwd) ?? textOrNothing(payload.working_dir),
  transcript: textOrNothing(payload.transcript_path),
  prompt: textOrNothing(payload.prompt) ?? textOrNothing(payload.message),
  output: payload.tool_response,
  stoppedBefore: payload.stop_hook_active === true,
});

export function usualToolUse(payload: Payload): ToolUse {
  const tool = textOrNothing(payload.tool_name);
  if (!tool) throw new Error("The hook's input has no tool_name.");
  if (!isRecord(payload.tool_input)) throw new Error("The hook's tool_input must be a JSON object.");
  const id = textOrNothing(payload.tool_use_id) ?? textOrNothing(payload.tool_call_id);
  return { id, tool, input: payload.tool_input as JsonObject };
}

export const usualShellEvent = (event: string, command: string, cwd: string): Payload => ({
  hook_event_name: event,
  cwd,
  tool_name: 'Bash',
  tool_input: { command },
});

export const filesUnder = (folder: string | undefined, ...names: string[]): string[] =>
  folder ? names.map((name) => resolve(folder, name)) : [];

/** The folder of a client's admin-level settings: Linux's, or its name on macOS and under Windows' ProgramData. */
export function adminFolder(linux: string, mac: string, windows: string): string {
  if (process.platform === 'darwin') return `/Library/Application Support/${mac}`;
  return process.platform === 'win32' ? `C:\\ProgramData\\${windows}` : linux;
}

/** A client's own tools: the name that the judges know each by, and theirs for its arguments. */
export type ToolNames = Record<string, [tool: string, argumentNames?: Record<string, string>]>;

const namesOf = (names: ToolNames, tool: unknown) =>
  typeof tool === 'string' && Object.hasOwn(names, tool) ? names[tool] : undefined;

/** An argument that already has one of the new names is dropped: the client ignores it, and it would mislead. */
function renamed(input: JsonObject, pairs: [from: string, to: string][]): JsonObject {
  const [newNames, taken] = [new Map(pairs), pairs.map(([, to]) => to)];
  return Object.fromEntries(
    Object.entries(input).flatMap(([key, value]) =>
      taken.includes(key) ? [] : [[newNames.get(key) ?? key, value]],
    ),
  );
}

export function underKnownNames(names: ToolNames, use: ToolUse): ToolUse {
  const [tool = use.tool, argumentNames = {}] = namesOf(names, use.tool) ?? [];
  return { ...use, tool, input: renamed(use.input, Object.entries(argumentNames)) };
}

/** A person's edit, as the client's own tool takes it. */
export function underOwnNames(names: ToolNames, { tool_name }: Payload, edit: JsonObject | undefined) {
  const pairs = Object.entries(namesOf(names, tool_name)?.[1] ?? {});
  return (
    edit &&
    renamed(
      edit,
      pairs.map(([own, known]) => [known, own]),
    )
  );
}

/** The number in the last match, since a command's own output comes before the client's account of it. */
export function lastNumberIn(text: unknown, pattern: RegExp): number | undefined {
  const found = typeof text === 'string' ? [...text.matchAll(pattern)].at(-1)?.[1] : undefined;
  return found === undefined ? undefined : Number(found);
}

export const outcomeOf = (exitCode: number | undefined, failed = false): OutcomeBody => ({
  ok: !failed && !exitCode,
  exit_code: exitCode,
});

export function exitCodeIn({ tool_response, error }: Payload): number | undefined {
  const response = isRecord(tool_response) ? tool_response : {};
  const inError = /^Exit code (-?\d+)/.exec(String(error))?.[1];
  return [response.exit_code, response.exitCode, Number(inError)].find((code): code is number =>
    Number.isInteger(code),
  );
}

export function usualOutcome(payload: Payload, use: ToolUse, code = exitCodeIn(payload)): OutcomeBody {
  const response = isRecord(payload.tool_response) ? payload.tool_response : {};
  const failed = (payload.hook_event_name ?? payload.event) === 'PostToolUseFailure';
  const interrupted = payload.is_interrupt === true || response.interrupted === true;
  if (use.input.run_in_background === true && !failed)
    return { ok: true, summary: 'Started in the background.' };
  // Any other exit code is reported as a failure.
  const exitCode = code ?? (['Bash', 'shell'].includes(use.tool) && !failed && !interrupted ? 0 : undefined);
  const ok = !failed && !interrupted && !exitCode && response.isError !== true && response.is_error !== true;
  return { ok, exit_code: exitCode, summary: interrupted ? 'Interrupted.' : undefined };
}

export const blocking = ({ refusal }: Answer) =>
  refusal ? { decision: 'block', reason: refusal } : undefined;

function toolDecision({ refusal, question, approved, editedInput, note }: Answer) {
  if (refusal) return { permissionDecision: 'deny', permissionDecisionReason: refusal };
  if (question) return { permissionDecision: 'ask', permissionDecisionReason: question };
  const allows = editedInput || approved;
  if (!allows && !note) return undefined;
  return {
    permissionDecision: allows ? 'allow' : undefined,
    updatedInput: editedInput,
    additionalContext: note,
  };
}

export function usualReply(
  phase: Phase,
  answer: Answer,
  notice?: string,
  preEvent = 'PreToolUse',
): object | undefined {
  const before = phase === 'pre' ? toolDecision(answer) : undefined;
  const after =
    phase === 'post' && answer.note
      ? { hookEventName: 'PostToolUse', additionalContext: answer.note }
      : undefined;
  const reply = {
    systemMessage: notice,
    ...(phase === 'stop' ? blocking(answer) : undefined),
    hookSpecificOutput: before ? { hookEventName: preEvent, ...before } : after,
  };
  return Object.values(reply).some(Boolean) ? reply : undefined;
}

export function usualEntry({ event, phase, command, timeoutSeconds }: HookToInstall) {
  const handler = {
    type: 'command',
    command,
    timeout: timeoutSeconds,
    ...(phase === 'pre' && { onFailure: 'block', statusMessage: 'Asking Doorward' }),
  };
  return { ...(event.includes('ToolUse') && { matcher: '*' }), hooks: [handler] };
}
