import { join } from 'node:path';
import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import { type Env, homeFolder } from '../folders';
import type { CodingClient, Payload } from './client';
import {
  filesUnder,
  USUAL_EVENTS,
  usualEntry,
  usualEvent,
  usualOutcome,
  usualReply,
  usualShellEvent,
  usualToolUse,
} from './dialect';

/** The shell lines in a skill's text run as it loads, with no tool call. */
const SKILL_SHELL = 'PreSkillShellCommand';
const isSkillShell = (payload: Payload) => payload.hook_event_name === SKILL_SHELL;

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const ADMIN_FOLDER = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
const ADMIN_FILE = join(ADMIN_FOLDER, 'managed-settings.json');

/** In the others a person has chosen not to be asked, and may have left. */
const PROMPTING_MODES = ['default', 'acceptEdits', 'auto'];

/** Not `claude -p`, the SDK or an editor, and not a session in the background. */
const isInTerminal = (env: Env) =>
  (env.CLAUDE_CODE_ENTRYPOINT ?? 'cli') === 'cli' && env.CLAUDE_CODE_SESSION_ATTENDED !== '0';

const userFolder = (env: Env) => env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude');

const settingsFile = (env: Env, project?: string) =>
  join(project ? join(project, '.claude') : userFolder(env), 'settings.json');

export const claude: CodingClient = {
  name: KNOWN_CLIENTS.claude.name,

  readEvent: (payload, env) => ({ ...usualEvent(payload), projectFolder: env.CLAUDE_PROJECT_DIR }),
  readToolUse: usualToolUse,
  readOutcome: usualOutcome,
  canRunEdits: (payload) => !isSkillShell(payload),
  asksItsUser: (payload, env) =>
    !isSkillShell(payload) && isInTerminal(env) && PROMPTING_MODES.includes(String(payload.permission_mode)),
  // Its hooks have no terminal of their own.
  terminal: async (env) =>
    isInTerminal(env) && env.CLAUDE_PID
      ? (await import('./terminal-of')).terminalOf(env.CLAUDE_PID)
      : undefined,
  reply(phase, answer, notice, payload) {
    if (!isSkillShell(payload)) return usualReply(phase, answer, notice);
    // This event can only be refused.
    return usualReply(phase, { refusal: answer.refusal }, notice, SKILL_SHELL);
  },

  hooksFile: settingsFile,
  events: { ...USUAL_EVENTS, PostToolUseFailure: 'post', [SKILL_SHELL]: 'pre' },
  entry: usualEntry,
  admin: { file: ADMIN_FILE },

  shellEvent: usualShellEvent,
  movedSettings: (env) => filesUnder(env.CLAUDE_CONFIG_DIR, 'settings.json', 'settings.local.json'),
  failsClosed: (handler) => handler.onFailure === 'block',
  offSwitches({ env, folder, readJson, jsonFilesIn }) {
    const managed = [ADMIN_FILE, ...jsonFilesIn(join(ADMIN_FOLDER, 'managed-settings.d'))];
    const files = [
      settingsFile(env),
      settingsFile(env, folder),
      join(folder, '.claude', 'settings.local.json'),
    ];
    const setting = (name: string, paths: string[]) => paths.filter((path) => readJson(path)[name] === true);
    return [
      ...setting('disableAllHooks', [...new Set(files), ...managed]).map(
        (path) => `${path} sets "disableAllHooks", so no hook runs. Remove that setting.`,
      ),
      ...setting('allowManagedHooksOnly', managed).map(
        (path) => `${path} sets "allowManagedHooksOnly", so only hooks that an administrator installs run.`,
      ),
    ];
  },
};
