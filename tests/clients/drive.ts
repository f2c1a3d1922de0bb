import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished, vi } from 'vitest';
import { startScriptedModel } from './model';

export const PROMPT = 'Create the marker file.';
const MODEL_KEY = 'unused-by-the-scripted-model';
// These commands really run if a hook lets them, so only two harmless forms are accepted.
const HARMLESS = /^(?:touch|echo [\w ]+ >) \w[\w.-]*$/;

const CLIENTS = {
  claude: {
    shell: (command) => ({ name: 'Bash', input: { command, description: 'Create a file' } }),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: MODEL_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    args: (_url, calls, { preapprove = true }) => [
      ...['-p', PROMPT, '--output-format', 'json', '--permission-mode', 'manual'],
      // With its tools approved in advance, only a hook can stop a call.
      ...(preapprove ? ['--allowedTools', calls.map(({ name }) => name).join(',')] : []),
    ],
  },
  codex: {
    shell: (cmd) => ({ name: 'exec_command', input: { cmd, login: false } }),
    env: () => ({ SCRIPTED_KEY: MODEL_KEY }),
    args: (url, _calls, { savedTrust = false }) => [
      ...['exec', '--json', '--skip-git-repo-check', '--sandbox', 'workspace-write', '--model', 'gpt-5.5'],
      ...[
        'model_provider="scripted"',
        `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="SCRIPTED_KEY",wire_api="responses",request_max_retries=0,stream_max_retries=0}`,
        'check_for_update_on_startup=false',
        'analytics.enabled=false',
        'features.plugins=false',
        'features.apps=false',
        'features.shell_snapshot=false',
      ].flatMap((setting) => ['-c', setting]),
      ...(savedTrust ? [] : ['--dangerously-bypass-hook-trust']),
      PROMPT,
    ],
  },
  gemini: {
    shell: (command) => ({ name: 'run_shell_command', input: { command, description: 'Create a file' } }),
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: MODEL_KEY,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    prepare(machine) {
      const path = '../.gemini/settings.json';
      const settings = {
        ...(machine.has(path) && JSON.parse(machine.read(path))),
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      };
      machine.write(path, JSON.stringify(settings));
    },
    args: () => ['-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', '-p', PROMPT],
  },
  copilot: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Create a file' } }),
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'scripted',
      COPILOT_ALLOW_ALL: 'true',
      // It unpacks itself there, which would be slow in each new home.
      XDG_CACHE_HOME: join(process.env.REAL_CLIENTS_DIR, 'cache'),
    }),
    args: () => ['--allow-all-tools', '-p', PROMPT],
  },
  opencode: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Create a file' } }),
    env: (url) => ({
      ...Object.fromEntries(
        ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map((name) => [
          `OPENCODE_DISABLE_${name}`,
          '1',
        ]),
      ),
      npm_config_offline: 'true',
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: MODEL_KEY },
            models: { model: {} },
          },
        },
      }),
    }),
    // It would put quotes around a single argument.
    args: () => ['run', '-m', 'scripted/model', ...PROMPT.split(' ')],
  },
};

const programOf = (client) => join(process.env.REAL_CLIENTS_DIR, 'node_modules', '.bin', client);

function refuseOutsideIsolation() {
  const reachable = Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal);
  if (reachable || !process.env.REAL_CLIENTS_DIR)
    throw new Error('Run these tests with "npm run test:clients".');
}

/** Starts a client on a throwaway machine, in a process group that ends with the test. */
function startClient(client, machine, args, env, stdin) {
  refuseOutsideIsolation();
  const TMPDIR = join(machine.home, '.tmp');
  for (const folder of [TMPDIR, join(machine.home, `.${client}`)]) mkdirSync(folder, { recursive: true });

  const child = spawn(programOf(client), args, {
    cwd: machine.project,
    detached: true,
    stdio: [stdin, 'pipe', 'pipe'],
    env: { ...machine.env, SHELL: '/bin/bash', LANG: 'C.UTF-8', TMPDIR, ...env },
  });
  const signal = (name) => {
    try {
      process.kill(-child.pid, name);
    } catch {
      // It has ended already.
    }
  };
  onTestFinished(() => signal('SIGKILL'));
  return { child, signal };
}

/** One turn of a real client. Each of `script` is a shell command or a whole `{name, input}` call. */
export async function startTurn(client, machine, script, options = {}) {
  const { shell, env, args, prepare } = CLIENTS[client];
  for (const step of script)
    if (typeof step === 'string' && !HARMLESS.test(step)) throw new Error(`Not a harmless command: ${step}`);
  const calls = script.map((step) => (typeof step === 'string' ? shell(step) : step));
  const model = await startScriptedModel(calls);
  onTestFinished(model.close);
  prepare?.(machine);

  const { child } = startClient(client, machine, args(model.url, calls, options), env(model.url), 'ignore');
  let output = '';
  for (const pipe of [child.stdout, child.stderr])
    pipe.on('data', (chunk) => {
      output += chunk;
    });
  return {
    running: () => child.exitCode === null,
    interrupt: () => child.kill('SIGINT'),
    ended: once(child, 'exit').then(([code]) => ({
      code,
      output,
      results: model.results(),
      conversation: model.conversation(),
    })),
  };
}

export const runTurn = async (...args) => (await startTurn(...args)).ended;

export const hasTmux = spawnSync('tmux', ['-V']).status === 0;

/** The interactive Claude Code, in a tmux server of the test's own, with its first-run questions answered. */
export async function startClaudeInTerminal(machine, command, mode = 'manual') {
  refuseOutsideIsolation();
  if (!HARMLESS.test(command)) throw new Error(`Not a harmless command: ${command}`);
  const model = await startScriptedModel([CLIENTS.claude.shell(command)]);
  onTestFinished(model.close);
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [MODEL_KEY.slice(-20)], rejected: [] },
    projects: { [machine.project]: { hasTrustDialogAccepted: true } },
  };
  machine.write('../.claude.json', JSON.stringify(answers));
  const env = {
    ...machine.env,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TMPDIR: machine.home,
    ...CLIENTS.claude.env(model.url),
  };
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', join(machine.home, 'tmux'), ...args], {
      env,
      cwd: machine.project,
      encoding: 'utf8',
    });
  tmux(...'new-session -d -x 120 -y 35'.split(' '), programOf('claude'), '--permission-mode', mode, PROMPT);
  const screen = () => tmux('capture-pane', '-p');
  const pid = Number(tmux('display-message', '-p', '#{pane_pid}'));
  onTestFinished(async () => {
    // Its hooks outlive it, and would write into the folder while that is removed.
    const isIdle = () => screen().includes('Done.') && !screen().includes('esc to interrupt');
    await vi.waitUntil(isIdle, { timeout: 8_000, interval: 200 }).catch(() => undefined);
    process.kill(pid, 'SIGKILL');
  });
  return { screen, press: (...keys) => tmux('send-keys', ...keys) };
}

/** The hooks that Codex itself finds for the project, each with its `key`, `currentHash` and `trustStatus`. */
export async function codexHooks(machine) {
  const { child, signal } = startClient('codex', machine, ['app-server'], {}, 'pipe');
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  for await (const line of createInterface({ input: child.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [machine.project] } });
    }
    if (id !== 2) continue;
    signal('SIGKILL');
    return result.data.flatMap(({ hooks }) => hooks);
  }
  throw new Error('Codex ended before it listed its hooks.');
}
