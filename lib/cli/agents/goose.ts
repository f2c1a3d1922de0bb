import { join } from 'node:path';
import { homeFolder } from '../folders';
import type { CodingClient } from './client';
import { commandLine } from './command-line';
import { blocking, USUAL_EVENTS, usualEvent, usualOutcome, usualToolUse } from './dialect';

export const goose: CodingClient = {
  name: 'Goose',

  readEvent: usualEvent,
  // The input is left out for a tool that takes no arguments.
  readToolUse: (payload) => usualToolUse({ ...payload, tool_input: payload.tool_input ?? {} }),
  readOutcome: usualOutcome,
  canRunEdits: () => false,
  reply: (_phase, answer) => blocking(answer),

  hooksFile: (env, project) =>
    join(project ?? homeFolder(env), '.agents', 'plugins', 'doorward', 'hooks', 'hooks.json'),
  events: { ...USUAL_EVENTS, PostToolUseFailure: 'post' },
  // No matcher: `*` would switch the entry off.
  entry: ({ phase, words, timeoutSeconds }) => ({
    hooks: [
      {
        type: 'command',
        command: commandLine(words),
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

  failsClosed: (handler) => handler.on_failure === 'block',
  offSwitches: () => [],
};
