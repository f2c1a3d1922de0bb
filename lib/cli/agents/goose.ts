import { join } from 'node:path';
import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import { pointerTo, valueAt } from '@/lib/core/json';
import { configHome, homeFolder } from '../folders';
import type { CodingClient } from './client';
import {
  blocking,
  filesUnder,
  USUAL_EVENTS,
  usualEvent,
  usualOutcome,
  usualShellEvent,
  usualToolUse,
} from './dialect';

const PLUGIN = join('.agents', 'plugins', 'doorward');
const SETTINGS = join('.config', 'goose', 'settings.json');
const CONFIG_UNDER_ROOT = join('config', 'config.yaml');

export const goose: CodingClient = {
  name: KNOWN_CLIENTS.goose.name,

  readEvent: usualEvent,
  // The input is left out for a tool that takes no arguments.
  readToolUse: (payload) => usualToolUse({ ...payload, tool_input: payload.tool_input ?? {} }),
  readOutcome: usualOutcome,
  canRunEdits: () => false,
  reply: (_phase, answer) => blocking(answer),

  hooksFile: (env, project) =>
    join(project ?? (env.GOOSE_PATH_ROOT || homeFolder(env)), PLUGIN, 'hooks', 'hooks.json'),
  events: { ...USUAL_EVENTS, PostToolUseFailure: 'post' },
  // No matcher: `*` would switch the entry off.
  entry: ({ phase, command, timeoutSeconds }) => ({
    hooks: [
      {
        type: 'command',
        command,
        timeout: timeoutSeconds,
        ...(phase === 'pre' && { on_failure: 'block' }),
      },
    ],
  }),
  // Goose finds hooks only in a plugin, which needs a manifest.
  companions(hooksFile, version) {
    const manifest = { name: 'doorward', version, description: 'Asks Doorward before each tool call' };
    return { [join(hooksFile, '..', '..', 'plugin.json')]: `${JSON.stringify(manifest, null, 2)}\n` };
  },

  shellEvent: usualShellEvent,
  movedSettings: (env) => [
    ...filesUnder(env.GOOSE_PATH_ROOT, SETTINGS, CONFIG_UNDER_ROOT),
    ...filesUnder(env.XDG_CONFIG_HOME, join('goose', 'config.yaml')),
  ],
  failsClosed: (handler) => handler.on_failure === 'block',
  offSwitches({ env, folder, hooksFile, readJson, readYaml }) {
    const root = env.GOOSE_PATH_ROOT;
    const lists = (path: string, key: string) => [readJson(path)[key]].flat().includes('doorward');
    // The first of these files to name the plugin decides.
    const deciding = [
      join(folder, '.config', 'goose', 'settings.local.json'),
      join(folder, SETTINGS),
      join(root || homeFolder(env), SETTINGS),
    ].find((path) => lists(path, 'disabledPlugins') || lists(path, 'enabledPlugins'));
    const config = root ? join(root, CONFIG_UNDER_ROOT) : join(configHome(env), 'goose', 'config.yaml');
    const plugin = join(hooksFile, '..', '..');

    const found = [];
    if (deciding && lists(deciding, 'disabledPlugins'))
      found.push(`${deciding} lists "doorward" under "disabledPlugins", so no hook runs. Remove it there.`);
    if (valueAt(readYaml(config), pointerTo('plugins', plugin, 'enabled')) === false)
      found.push(`${config} sets enabled: false for ${plugin}, so no hook runs. Set it to true.`);
    return found;
  },
};
