import { join } from 'node:path';
import { type Env, homeFolder } from '../folders';
import type { CodingClient } from './client';
import { USUAL_EVENTS, usualEntry, usualEvent, usualOutcome, usualReply, usualToolUse } from './dialect';

const userFolder = (env: Env) => env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude');

const settingsFile = (env: Env, project?: string) =>
  join(project ? join(project, '.claude') : userFolder(env), 'settings.json');

export const claude: CodingClient = {
  name: 'Claude Code',

  readEvent: (payload, env) => ({ ...usualEvent(payload), projectFolder: env.CLAUDE_PROJECT_DIR }),
  readToolUse: usualToolUse,
  readOutcome: usualOutcome,
  canRunEdits: () => true,
  reply: usualReply,

  hooksFile: settingsFile,
  events: { ...USUAL_EVENTS, PostToolUseFailure: 'post' },
  entry: usualEntry,

  failsClosed: (handler) => handler.onFailure === 'block',
  offSwitches({ env, folder, readJson }) {
    const files = [
      settingsFile(env),
      settingsFile(env, folder),
      join(folder, '.claude', 'settings.local.json'),
    ];
    return [...new Set(files)]
      .filter((path) => readJson(path).disableAllHooks === true)
      .map((path) => `${path} sets "disableAllHooks", so no hook runs. Remove that setting.`);
  },
};
