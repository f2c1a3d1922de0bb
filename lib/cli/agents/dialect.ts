// The shapes that Claude Code introduced and other clients follow, each with differences of its own.
import { resolve } from 'node:path';
import { isRecord, type JsonObject } from '@/lib/core/json';
import type { OutcomeBody } from '@/lib/wire/request';
import type { Answer, EventFacts, HookToInstall, Payload, Phase, ToolUse } from './client';
import { commandLine } from './command-line';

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

function toolDecision({ refusal, approved, editedInput, note }: Answer) {
  if (refusal) return { permissionDecision: 'deny', permissionDecisionReason: refusal };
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

export function usualEntry({ event, phase, words, timeoutSeconds }: HookToInstall) {
  const handler = {
    type: 'command',
    command: commandLine(words),
    timeout: timeoutSeconds,
    ...(phase === 'pre' && { onFailure: 'block', statusMessage: 'Asking Doorward' }),
  };
  return { ...(event.includes('ToolUse') && { matcher: '*' }), hooks: [handler] };
}
