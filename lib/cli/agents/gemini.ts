import { join } from 'node:path';
import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import { valueAt } from '@/lib/core/json';
import { type Env, homeFolder } from '../folders';
import type { CodingClient } from './client';
import {
  adminFolder,
  blocking,
  filesUnder,
  lastNumberIn,
  outcomeOf,
  type ToolNames,
  textOrNothing,
  underKnownNames,
  underOwnNames,
  usualEvent,
  usualShellEvent,
  usualToolUse,
} from './dialect';

const TOOLS: ToolNames = {
  run_shell_command: ['Bash', { dir_path: 'workdir', is_background: 'run_in_background' }],
  write_file: ['Write'],
  replace: ['Edit'],
  read_file: ['Read'],
  list_directory: ['LS', { dir_path: 'path' }],
  glob: ['Glob', { dir_path: 'path' }],
  grep_search: ['Grep', { dir_path: 'path' }],
  web_fetch: ['WebFetch'],
  google_web_search: ['WebSearch'],
};

const HOOK_NAME = 'doorward';
const ADMIN_FILE = join(adminFolder('/etc/gemini-cli', 'GeminiCli', 'gemini-cli'), 'settings.json');

/** Gemini runs the call after any failure of a hook but this one: exit code 2 with words on stderr. */
const OR_REFUSE =
  process.platform === 'win32'
    ? " ; if (-not $?) { [Console]::Error.WriteLine('The Doorward hook failed, so the call has not run.'); exit 2 }"
    : ' || { echo "The Doorward hook failed, so the call has not run." >&2; exit 2; }';

const settingsFile = (env: Env, project?: string) =>
  join(project ?? (env.GEMINI_CLI_HOME || homeFolder(env)), '.gemini', 'settings.json');

export const gemini: CodingClient = {
  name: KNOWN_CLIENTS.gemini.name,

  readEvent: (payload, env) => ({
    ...usualEvent(payload),
    projectFolder: env.GEMINI_PROJECT_DIR,
    transcript: undefined,
  }),
  readToolUse(payload) {
    const use = usualToolUse(payload);
    const [server, tool] = ['server_name', 'tool_name'].map((key) =>
      textOrNothing(valueAt(payload, `/mcp_context/${key}`)),
    );
    return server && tool ? { ...use, tool: `mcp__${server}__${tool}` } : underKnownNames(TOOLS, use);
  },
  readOutcome(payload, { tool, input }) {
    const failed = Boolean(valueAt(payload, '/tool_response/error'));
    if (tool !== 'Bash') return outcomeOf(undefined, failed);
    if (input.run_in_background === true && !failed)
      return { ok: true, summary: 'Started in the background.' };
    const text = valueAt(payload, '/tool_response/llmContent');
    if (/^(?:Signal: \w|Command was (?:automatically )?cancelled)/m.test(String(text)))
      return { ok: false, summary: 'Interrupted.' };
    // It names no exit code of 0.
    return outcomeOf(lastNumberIn(text, /^Exit Code: (\d+)$/gm) ?? (failed ? undefined : 0), failed);
  },
  canRunEdits: () => true,
  hearsNotesLate: true,
  lacksCallIds: true,
  terminal: async (env) => (env.GEMINI_SESSION_ID ? '/dev/tty' : undefined),
  reply(phase, answer, systemMessage, payload) {
    const { refusal, editedInput, note } = answer;
    if (phase === 'pre' && refusal) return { decision: 'deny', reason: refusal, systemMessage };
    const tool_input = underOwnNames(TOOLS, payload, editedInput);
    const after =
      phase === 'post' && note ? { hookEventName: 'AfterTool', additionalContext: note } : undefined;
    // Always a reply: without one, Gemini takes the hook's stderr for it.
    return {
      systemMessage,
      ...(phase === 'stop' ? blocking(answer) : undefined),
      hookSpecificOutput: tool_input ? { hookEventName: 'BeforeTool', tool_input } : after,
    };
  },

  hooksFile: settingsFile,
  events: { BeforeTool: 'pre', AfterTool: 'post', BeforeAgent: 'prompt', AfterAgent: 'stop' },
  entry: ({ event, phase, command, timeoutSeconds }) => ({
    ...(event.endsWith('Tool') && { matcher: '*' }),
    hooks: [
      {
        type: 'command',
        name: HOOK_NAME,
        command: phase === 'pre' ? command + OR_REFUSE : command,
        timeout: timeoutSeconds * 1000,
      },
    ],
  }),
  admin: {
    file: ADMIN_FILE,
    needs: { hooksConfig: { enabled: true } },
    gap: 'a user can list the hook under hooksConfig.disabled or set GEMINI_CLI_SYSTEM_SETTINGS_PATH, and no hook runs in an untrusted folder',
  },

  shellEvent: (...event) => ({ ...usualShellEvent(...event), tool_name: 'run_shell_command' }),
  movedSettings: (env) => [
    ...filesUnder(env.GEMINI_CLI_HOME, join('.gemini', 'settings.json')),
    ...filesUnder(env.GEMINI_CLI_SYSTEM_SETTINGS_PATH, '.'),
  ],
  failsClosed: ({ command }) => String(command).endsWith(OR_REFUSE),
  offSwitches: ({ env, folder, readJson }) =>
    [...new Set([settingsFile(env), settingsFile(env, folder), ADMIN_FILE])].flatMap((path) => {
      const config = readJson(path).hooksConfig;
      if (valueAt(config, '/enabled') === false)
        return `${path} sets hooksConfig.enabled to false, so no hook runs. Remove that setting.`;
      return [valueAt(config, '/disabled')].flat().includes(HOOK_NAME)
        ? `${path} lists "${HOOK_NAME}" under hooksConfig.disabled, so it does not run. Remove it there.`
        : [];
    }),
  needsTrust: 'always',
};
