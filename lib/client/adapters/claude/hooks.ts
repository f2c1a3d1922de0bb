import { isDeepStrictEqual } from 'node:util';
import type {
  HookCallback,
  HookInput,
  HookJSONOutput,
  Options,
  PreSkillShellCommandHookInput,
  PreToolUseHookInput,
} from '@anthropic-ai/claude-agent-sdk';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Doorward } from '../../sdk/client';
import { whyNotRun } from '../../sdk/refusal';
import type { Ticket } from '../../sdk/ticket';
import type { Confinement } from './confinement';
import { screenOutput } from './output';

/** The SDK's own limit lies past ours, so that the model hears why a call did not run. */
const LONGEST_HOLD_SECONDS = 86_400;
const HOOK_TIMEOUT_SECONDS = LONGEST_HOLD_SECONDS + 300;

export interface HookOptions {
  /** Tools whose every call a person must approve. */
  ask?: string[];
}

/** Hooks that put each tool call before the gateway and, inside a run, before the workspace's own checks. */
export function gateHooks(
  client: Doorward,
  { ask = [] }: HookOptions,
  confinement?: Confinement,
): NonNullable<Options['hooks']> {
  const running = new Map<string, Ticket<ToolCall>>();
  const clientFor = ({ session_id, cwd }: HookInput) =>
    client.with({ sessionId: client.options.sessionId ?? session_id, cwd, context: { client: 'claude' } });

  async function admit(
    call: PreToolUseHookInput | PreSkillShellCommandHookInput,
    signal: AbortSignal,
  ): Promise<HookJSONOutput> {
    const { tool_name: tool, tool_input: input, tool_use_id: callId } = call;
    confinement?.check(tool, input);
    const options = { callId, ask: ask.includes(tool), signal, timeoutMs: LONGEST_HOLD_SECONDS * 1000 };
    const ticket = await (await clientFor(call).propose(tool, input, options)).wait(options);
    // A person may have edited the path, and a link may have appeared during the hold.
    confinement?.check(tool, (await ticket.approved()).input);
    if (call.hook_event_name === 'PreSkillShellCommand') {
      if (!isDeepStrictEqual((await ticket.approved()).input, input))
        throw new Error("A person edited this command, and a skill's command cannot run edited.");
      await ticket.claim();
      return {};
    }
    const approved = (await ticket.claim()).input;
    running.set(callId, ticket);
    // Only a person's approval skips the SDK's own permission check.
    const decision = ticket.request.status === 'redeemed' ? { permissionDecision: 'allow' as const } : {};
    const update = isDeepStrictEqual(approved, input) ? {} : { updatedInput: approved };
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision, ...update } };
  }

  const before: HookCallback = async (input, _id, { signal }) => {
    if (input.hook_event_name !== 'PreToolUse' && input.hook_event_name !== 'PreSkillShellCommand') return {};
    return admit(input, signal).catch((error) => ({
      hookSpecificOutput: {
        hookEventName: input.hook_event_name,
        permissionDecision: 'deny',
        permissionDecisionReason: whyNotRun(error),
      },
    }));
  };

  const after: HookCallback = async (input, _id, { signal }) => {
    if (input.hook_event_name !== 'PostToolUse' && input.hook_event_name !== 'PostToolUseFailure') return {};
    const ticket = running.get(input.tool_use_id);
    running.delete(input.tool_use_id);
    await ticket?.report({ ok: input.hook_event_name === 'PostToolUse' });
    if (!confinement || input.hook_event_name !== 'PostToolUse') return {};
    const updatedToolOutput = await screenOutput(clientFor(input), confinement.workspace, input, signal);
    return updatedToolOutput
      ? { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput } }
      : {};
  };

  const gate = { hooks: [before], timeout: HOOK_TIMEOUT_SECONDS, onFailure: 'block' as const };
  return {
    PreToolUse: [gate],
    PreSkillShellCommand: [gate],
    PostToolUse: [{ hooks: [after], timeout: HOOK_TIMEOUT_SECONDS }],
    PostToolUseFailure: [{ hooks: [after] }],
  };
}
