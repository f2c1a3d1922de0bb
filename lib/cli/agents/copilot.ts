import { join } from 'node:path';
import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import { valueAt } from '@/lib/core/json';
import { type Env, homeFolder } from '../folders';
import type { CodingClient } from './client';
import {
  filesUnder,
  lastNumberIn,
  outcomeOf,
  type ToolNames,
  USUAL_EVENTS,
  underKnownNames,
  underOwnNames,
  usualEvent,
  usualReply,
  usualShellEvent,
  usualToolUse,
} from './dialect';

// Its events are spelled as Claude Code's. `preToolUse` would select another dialect, with other fields.

const TOOLS: ToolNames = {
  Write: ['Write', { path: 'file_path', file_text: 'content' }],
  Edit: ['Edit', { path: 'file_path', old_str: 'old_string', new_str: 'new_string' }],
  Read: ['Read', { path: 'file_path' }],
};

/** `SERVER-TOOL`, where both may hold hyphens. Cut early, so that no word of the tool's name is lost. */
const MCP_TOOL = /^(.+?(?:-mcp)?(?:-server)?)-(.+)$/;

const ADMIN_FOLDER =
  process.platform === 'win32' ? 'C:\\ProgramData\\GitHub\\Copilot' : '/etc/github-copilot';

const userFolder = (env: Env) => env.COPILOT_HOME || join(homeFolder(env), '.copilot');

export const copilot: CodingClient = {
  name: KNOWN_CLIENTS.copilot.name,

  readEvent: (payload) => ({
    ...usualEvent(payload),
    transcript: undefined,
    output: valueAt(payload, '/tool_result/text_result_for_llm'),
  }),
  readToolUse(payload) {
    const { tool_name, tool_input } = payload;
    if (tool_name === 'Edit' && typeof tool_input === 'string')
      return { tool: 'apply_patch', input: { command: tool_input } };
    const use = underKnownNames(TOOLS, usualToolUse(payload));
    return { ...use, tool: use.tool.replace(MCP_TOOL, 'mcp__$1__$2') };
  },
  readOutcome(payload, { tool }) {
    const text = tool === 'Bash' ? valueAt(payload, '/tool_result/text_result_for_llm') : undefined;
    const failed = valueAt(payload, '/tool_result/result_type') !== 'success';
    return outcomeOf(lastNumberIn(text, /exit code (\d+)>/g), failed);
  },
  canRunEdits: ({ tool_input }) => typeof tool_input !== 'string',
  lacksCallIds: true,
  // Claude Code inherits the variable when Copilot starts it, but always names its permission mode.
  borrowsClaudeHooks: (payload, env) => Boolean(env.COPILOT_CLI) && payload.permission_mode === undefined,
  terminal: async (env) => (env.COPILOT_CLI ? '/dev/tty' : undefined),
  reply(phase, answer, notice, payload) {
    const modifiedArgs = underOwnNames(TOOLS, payload, answer.editedInput);
    const usual = usualReply(phase, { ...answer, editedInput: modifiedArgs }, notice);
    if (phase !== 'pre') return answer.note ? { ...usual, additionalContext: answer.note } : usual;
    if (answer.refusal)
      return { ...usual, permissionDecision: 'deny', permissionDecisionReason: answer.refusal };
    return answer.approved ? { ...usual, permissionDecision: 'allow', modifiedArgs } : usual;
  },

  hooksFile: (env, project) =>
    join(project ? join(project, '.github') : userFolder(env), 'hooks', 'doorward.json'),
  events: { ...USUAL_EVENTS, PostToolUseFailure: 'post' },
  entry: ({ command, timeoutSeconds }) => ({
    type: 'command',
    bash: command,
    ...(process.platform === 'win32' && { powershell: command }),
    timeoutSec: timeoutSeconds,
  }),
  preamble: { version: 1 },
  admin: { file: join(ADMIN_FOLDER, 'policy.d', 'doorward.json') },

  shellEvent: usualShellEvent,
  movedSettings: (env) =>
    filesUnder(env.COPILOT_HOME, join('hooks', 'doorward.json'), 'settings.json', 'config.json'),
  // It refuses the call after any failure but a timeout, which the hook's own deadline comes before.
  failsClosed: () => true,
  offSwitches: ({ env, folder, hooksFile, readJson }) =>
    [
      hooksFile,
      join(userFolder(env), 'settings.json'),
      ...filesUnder(join(folder, '.github', 'copilot'), 'settings.json', 'settings.local.json'),
    ]
      .filter((path) => readJson(path).disableAllHooks === true)
      .map((path) => `${path} sets "disableAllHooks", so no hook runs. Remove that setting.`),
  needsTrust: 'project',
};
