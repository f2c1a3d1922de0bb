import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import { valueAt } from '@/lib/core/json';
import { configHome } from '../folders';
import type { CodingClient } from './client';
import {
  adminFolder,
  filesUnder,
  outcomeOf,
  type ToolNames,
  underKnownNames,
  underOwnNames,
  usualEvent,
  usualShellEvent,
  usualToolUse,
} from './dialect';

const TOOLS: ToolNames = {
  bash: ['Bash'],
  write: ['Write', { filePath: 'file_path' }],
  edit: [
    'Edit',
    { filePath: 'file_path', oldString: 'old_string', newString: 'new_string', replaceAll: 'replace_all' },
  ],
  read: ['Read', { filePath: 'file_path' }],
  apply_patch: ['apply_patch', { patchText: 'command' }],
  glob: ['Glob'],
  grep: ['Grep'],
  list: ['LS'],
  webfetch: ['WebFetch'],
  websearch: ['WebSearch'],
  question: ['AskUserQuestion'],
};

const HOOKS = 'doorward.json';
const PLUGIN = join('plugins', 'doorward.js');
const ADMIN_FOLDER = adminFolder('/etc/opencode', 'opencode', 'opencode');

/**
 * OpenCode has no command hooks, so this plugin starts the commands in the hooks file. A plugin that fails to load is
 * skipped silently: it imports only built-ins, and nothing in it can fail before a handler runs.
 */
const PLUGIN_SOURCE = `// Written by "doorward install-hooks". Asks Doorward before each tool call.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';

export const Doorward = async ({ directory, client }) => {
  const shell = process.platform === 'win32' ? 'powershell.exe' : true;
  const waiting = new Map();
  let hooks;
  let servers = [];

  const tell = async (message) => client.tui.showToast({ body: { message, variant: 'warning', duration: 60000 } });
  const stopWaiting = (sessionID) => {
    for (const [child, session] of waiting) if (!sessionID || session === sessionID) child.kill();
  };
  process.once('exit', () => stopWaiting());

  const ask = (event, session_id, fields) =>
    new Promise((resolve, reject) => {
      hooks ??= JSON.parse(readFileSync(new URL('../${HOOKS}', import.meta.url), 'utf8')).hooks;
      const [{ command, timeout }] = hooks[event];
      const child = spawn(command, { shell, cwd: directory, timeout: timeout * 1000 });
      if (event === 'tool.execute.before') waiting.set(child, session_id);
      let reply = '';
      child.stdout.setEncoding('utf8').on('data', (text) => (reply += text));
      child.stderr.setEncoding('utf8').on('data', (text) => tell(text.trim()).catch(() => {}));
      child.on('error', reject).on('close', (code) => {
        waiting.delete(child);
        code === 0 ? resolve(reply) : reject(new Error('exit code ' + code));
      });
      child.stdin.on('error', () => {});
      child.stdin.end(JSON.stringify({ hook_event_name: event, session_id, cwd: directory, ...fields }));
    }).then(JSON.parse);
  const report = (...event) => ask(...event).catch(() => ({}));
  const call = ({ tool, callID }, args) => ({ tool_name: tool, tool_use_id: callID, tool_input: args ?? {}, servers });

  return {
    config: async (config) => {
      servers = Object.keys(config.mcp ?? {});
    },
    'tool.execute.before': async (input, { args }) => {
      const { refusal, edit } = await ask('tool.execute.before', input.sessionID, call(input, args)).catch((error) => ({
        refusal: 'The Doorward hook failed (' + error.message + '), so the call has not run. Tell the user to run "doorward doctor".',
      }));
      if (refusal) throw new Error(refusal);
      if (!edit) return;
      // OpenCode runs the object that it gave us, whatever is put in its place.
      for (const key of Object.keys(args)) delete args[key];
      Object.assign(args, edit);
    },
    'tool.execute.after': async (input, output) => {
      const { note } = await report('tool.execute.after', input.sessionID, { ...call(input, input.args), tool_response: output });
      if (note && typeof output?.output === 'string') output.output += '\\n\\n' + note;
      else if (note) output?.content?.push({ type: 'text', text: note });
    },
    'chat.message': async ({ sessionID }, { parts }) => {
      const prompt = parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\\n');
      await report('chat.message', sessionID, { prompt });
    },
    event: async ({ event }) => {
      if (event.type !== 'session.idle') return;
      stopWaiting(event.properties.sessionID);
      await report('session.idle', event.properties.sessionID, {});
    },
  };
};
`;

const pluginBeside = (hooksFile: string) => join(hooksFile, '..', PLUGIN);

export const opencode: CodingClient = {
  name: KNOWN_CLIENTS.opencode.name,

  // It cannot be sent back to work once its turn has ended.
  readEvent: (payload) => ({ ...usualEvent(payload), stoppedBefore: true }),
  readToolUse(payload) {
    const use = usualToolUse(payload);
    // An MCP tool is `SERVER_TOOL`, which only the configured names tell from any other.
    const [server] = [payload.servers ?? []]
      .flat()
      .map((name) => String(name).replace(/[^\w-]/g, '_'))
      .filter((name) => use.tool.startsWith(`${name}_`) && !Object.hasOwn(TOOLS, use.tool))
      .sort((a, b) => b.length - a.length);
    return server
      ? { ...use, tool: `mcp__${server}__${use.tool.slice(server.length + 1)}` }
      : underKnownNames(TOOLS, use);
  },
  readOutcome(payload, { tool }) {
    const code = valueAt(payload, '/tool_response/metadata/exit');
    if (typeof code === 'number') return outcomeOf(code);
    return outcomeOf(undefined, tool === 'Bash' || valueAt(payload, '/tool_response/isError') === true);
  },
  canRunEdits: () => true,
  hearsNotesLate: true,
  // Always a reply: the plugin takes silence for a crash.
  reply: (_phase, { refusal, editedInput, note }, _notice, payload) => ({
    refusal,
    edit: underOwnNames(TOOLS, payload, editedInput),
    note,
  }),

  hooksFile: (env, project) =>
    join(project ? join(project, '.opencode') : join(configHome(env), 'opencode'), HOOKS),
  events: {
    'tool.execute.before': 'pre',
    'tool.execute.after': 'post',
    'chat.message': 'prompt',
    'session.idle': 'stop',
  },
  entry: ({ command, timeoutSeconds }) => ({ command, timeout: timeoutSeconds }),
  companions: (hooksFile) => ({ [pluginBeside(hooksFile)]: PLUGIN_SOURCE }),
  admin: {
    file: join(ADMIN_FOLDER, HOOKS),
    listing: {
      file: join(ADMIN_FOLDER, 'opencode.json'),
      key: 'plugin',
      item: pathToFileURL(join(ADMIN_FOLDER, PLUGIN)).href,
    },
    gap: '"opencode --pure" loads no plugin',
  },

  shellEvent: (...event) => ({ ...usualShellEvent(...event), tool_name: 'bash' }),
  movedSettings: (env) => filesUnder(env.XDG_CONFIG_HOME, join('opencode', HOOKS), join('opencode', PLUGIN)),
  failsClosed: () => true,
  offSwitches: ({ env, hooksFile }) => [
    ...(existsSync(pluginBeside(hooksFile))
      ? []
      : [`${pluginBeside(hooksFile)} is gone. Install the hooks again.`]),
    ...(/^(?:1|true)$/i.test(env.OPENCODE_PURE ?? '')
      ? ['OPENCODE_PURE is set, so no plugin loads. Unset it.']
      : []),
  ],
};
