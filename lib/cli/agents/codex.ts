import { join } from 'node:path';
import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import { pointerTo, valueAt } from '@/lib/core/json';
import { sleep } from '@/lib/core/retry';
import { lastLines } from '../files';
import { type Env, homeFolder } from '../folders';
import type { CodingClient } from './client';
import {
  exitCodeIn,
  filesUnder,
  USUAL_EVENTS,
  usualEntry,
  usualEvent,
  usualOutcome,
  usualReply,
  usualShellEvent,
  usualToolUse,
} from './dialect';

const TRANSCRIPT_BYTES = 1 << 20;

const ADMIN_FOLDER = process.platform === 'win32' ? 'C:\\ProgramData\\OpenAI\\Codex' : '/etc/codex';
const ADMIN_FILE = join(ADMIN_FOLDER, 'requirements.toml');

const userFolder = (env: Env) => env.CODEX_HOME || join(homeFolder(env), '.codex');

/** Codex tells its hook no exit code, but writes it to its transcript at about the same moment. */
async function loggedExitCode(transcript: string, callId: string): Promise<number | undefined> {
  for (let attempt = 0; attempt < 10; attempt++) {
    const entries = lastLines(transcript, TRANSCRIPT_BYTES, callId);
    const code = entries.map((entry) => valueAt(entry, '/payload/item/exit_code')).findLast(Number.isInteger);
    if (typeof code === 'number' || entries.length === 0) return code as number | undefined;
    await sleep(20);
  }
  return undefined;
}

export const codex: CodingClient = {
  name: KNOWN_CLIENTS.codex.name,

  readEvent: usualEvent,
  readToolUse: usualToolUse,
  async readOutcome(payload, use) {
    if (use.tool !== 'Bash' || exitCodeIn(payload) !== undefined) return usualOutcome(payload, use);
    const { transcript } = usualEvent(payload);
    const code = transcript && use.id ? await loggedExitCode(transcript, use.id) : undefined;
    return code === undefined
      ? { ok: true, summary: 'It ran; Codex gave no exit code.' }
      : usualOutcome(payload, use, code);
  },
  canRunEdits: () => true,
  // Codex takes `allow` without an edit for a failure of the hook.
  reply: (phase, answer, notice) => usualReply(phase, { ...answer, approved: false }, notice),

  hooksFile: (env, project) => join(project ? join(project, '.codex') : userFolder(env), 'hooks.json'),
  events: USUAL_EVENTS,
  entry: usualEntry,
  admin: { file: ADMIN_FILE, needs: { features: { hooks: true }, hooks: { managed_dir: ADMIN_FOLDER } } },
  afterChange: 'The hooks have changed, so trust them again with /hooks.',

  shellEvent: usualShellEvent,
  movedSettings: (env) => filesUnder(env.CODEX_HOME, 'hooks.json', 'config.toml'),
  failsClosed: (handler) => handler.onFailure === 'block',
  offSwitches({ env, folder, project, hooksFile, readJson, readToml }) {
    const userFile = join(userFolder(env), 'config.toml');
    const config = readToml(userFile);
    const found = [...new Set([userFile, join(folder, '.codex', 'config.toml'), ADMIN_FILE])]
      .filter((path) => valueAt(readToml(path), '/features/hooks') === false)
      .map((path) => `${path} sets hooks = false under [features], so no hook runs. Remove that setting.`);
    if (valueAt(readToml(ADMIN_FILE), '/allow_managed_hooks_only') === true)
      found.push(
        `${ADMIN_FILE} sets allow_managed_hooks_only, so only hooks that an administrator installs run.`,
      );

    const foreign = Object.keys(readJson(hooksFile)).find((key) => !['hooks', 'description'].includes(key));
    if (foreign) found.push(`Codex runs no hook of ${hooksFile} while it has the unknown key "${foreign}".`);
    if (project && valueAt(config, pointerTo('projects', project, 'trust_level')) !== 'trusted')
      found.push("Trust this project when Codex asks: until then it ignores the project's hooks.");
    const trusted = Object.keys(valueAt(config, '/hooks/state') ?? {}).filter((key) =>
      key.startsWith(`${hooksFile}:pre_tool_use:`),
    );
    if (
      trusted.length > 0 &&
      trusted.every((key) => valueAt(config, pointerTo('hooks', 'state', key, 'enabled')) === false)
    )
      found.push(`${userFile} has Doorward's hook switched off. Start Codex, type /hooks and switch it on.`);
    if (trusted.length === 0)
      found.push("Start Codex, type /hooks and trust Doorward's hooks: until then it skips them silently.");
    return found;
  },
};
