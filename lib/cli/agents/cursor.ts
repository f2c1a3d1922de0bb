import { join } from 'node:path';
import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import { valueAt } from '@/lib/core/json';
import { homeFolder } from '../folders';
import type { CodingClient } from './client';
import {
  adminFolder,
  outcomeOf,
  type ToolNames,
  textOrNothing,
  underKnownNames,
  underOwnNames,
  usualEvent,
  usualShellEvent,
  usualToolUse,
} from './dialect';

// Written from Cursor's documentation: it cannot be run without an account.

const TOOLS: ToolNames = { Shell: ['Bash', { working_directory: 'workdir' }] };

/** Some of its fields are JSON within a string. */
function unwrapped(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export const cursor: CodingClient = {
  name: KNOWN_CLIENTS.cursor.name,

  readEvent(payload) {
    const projectFolder = textOrNothing(valueAt(payload, '/workspace_roots/0'));
    const { cwd, prompt } = usualEvent(payload);
    return {
      sessionId: textOrNothing(payload.conversation_id),
      cwd: cwd ?? projectFolder,
      projectFolder,
      prompt,
      output: unwrapped(payload.tool_output),
      // A turn that the person has stopped is not started again.
      stoppedBefore: Number(payload.loop_count) > 0 || payload.status === 'aborted',
    };
  },
  readToolUse(payload) {
    const use = usualToolUse({ ...payload, tool_input: unwrapped(payload.tool_input) });
    const server = textOrNothing(payload.mcp_server_name);
    return server || use.tool.startsWith('MCP:')
      ? { ...use, tool: `mcp__${server ?? 'unknown'}__${use.tool.replace(/^MCP:/, '')}` }
      : underKnownNames(TOOLS, use);
  },
  readOutcome(payload) {
    const code = valueAt(unwrapped(payload.tool_output), '/exitCode');
    const failed = payload.hook_event_name === 'postToolUseFailure';
    return outcomeOf(Number.isInteger(code) ? Number(code) : undefined, failed);
  },
  canRunEdits: (payload) => payload.hook_event_name !== 'beforeMCPExecution',
  hearsNotesLate: true,
  borrowsClaudeHooks: (payload) => payload.cursor_version !== undefined,
  // Always a reply: with `failClosed`, silence refuses the call.
  reply(phase, { refusal, editedInput, note }, notice, payload) {
    if (phase === 'prompt') return { continue: true };
    if (phase === 'stop') return { followup_message: refusal };
    if (phase === 'post') return { additional_context: note };
    if (refusal) return { permission: 'deny', agent_message: refusal, user_message: refusal };
    return {
      permission: 'allow',
      updated_input: underOwnNames(TOOLS, payload, editedInput),
      user_message: notice,
    };
  },

  hooksFile: (env, project) => join(project ?? homeFolder(env), '.cursor', 'hooks.json'),
  events: {
    preToolUse: 'pre',
    postToolUse: 'post',
    postToolUseFailure: 'post',
    beforeSubmitPrompt: 'prompt',
    stop: 'stop',
  },
  entry: ({ phase, command, timeoutSeconds }) => ({
    command,
    timeout: timeoutSeconds,
    ...(phase === 'pre' && { failClosed: true }),
  }),
  preamble: { version: 1 },
  admin: { file: join(adminFolder('/etc/cursor', 'Cursor', 'Cursor'), 'hooks.json') },

  shellEvent: (...event) => ({ ...usualShellEvent(...event), tool_name: 'Shell' }),
  movedSettings: () => [],
  failsClosed: (handler) => handler.failClosed === true,
  offSwitches: () => [],
  needsTrust: 'project',
};
