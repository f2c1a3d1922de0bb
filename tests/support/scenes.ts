import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runHook } from '@/lib/cli/hook/run';
import { newMachine } from './machine';

const BASE = {
  'README.md': '# Shop\n',
  'src/cart.js': 'export const total = 0;\n',
  '.gitignore': 'node_modules/\nbuild\n.env\ndata/\n',
};

/**
 * A person's machine as a scene describes it, in a throwaway home, with an agent at work in it. Only `setup`,
 * `earlier` and a call with `precious` files are ever executed. With `helper`, each hook is the installed
 * command, and the resident helper is `running` or `absent`.
 */
export async function stage(scene, { url, token }, { helper } = {}) {
  const machine = newMachine();
  const cwd = join(machine.home, 'work', 'shop');
  const env = { ...machine.env, ...scene.env };
  const hookEnv = { ...env, DOORWARD_URL: url, DOORWARD_TOKEN: token, DOORWARD_HOOK_WAIT: '0' };
  if (helper === 'running') await machine.startHelper();
  if (helper === 'absent') hookEnv.DOORWARD_HELPER = 'off';
  const shell = (command) => execFileSync('bash', ['-c', command], { cwd, env, stdio: 'pipe' }).toString();
  const path = (name) => resolve(cwd, name);
  function lay(files = {}, root = cwd) {
    for (const [name, text] of Object.entries(files)) {
      machine.write(resolve(root, name), text);
      if (text.startsWith('#!')) chmodSync(resolve(root, name), 0o755);
    }
  }

  const session_id = randomUUID();
  async function hook(phase, fields, more = {}) {
    const event = { session_id, cwd, ...fields };
    if (helper) return machine.hook(phase, event, { cwd, env: { ...hookEnv, ...more }, installed: true });
    let output = {};
    await runHook([phase], {
      cwd,
      env: { ...hookEnv, ...more },
      readInput: async () => JSON.stringify(event),
      log() {},
      async reply(text) {
        output = JSON.parse(text);
      },
      onAbandoned: () => () => {},
    });
    return { ...output, ...output.hookSpecificOutput };
  }

  /** The hook's refusal, if it refuses. */
  async function attempt(call, { performs = false, env: more = {}, event = {} } = {}) {
    const { tool, input } = typeof call === 'string' ? { tool: 'Bash', input: { command: call } } : call;
    const tool_input = input.file_path ? { ...input, file_path: path(input.file_path) } : input;
    const use = { tool_name: tool, tool_input, tool_use_id: `toolu_${randomUUID()}` };
    const answer = await hook('pre', { ...use, ...event, hook_event_name: 'PreToolUse' }, more);
    if (['deny', 'ask'].includes(answer.permissionDecision)) return answer.permissionDecisionReason;
    if (!performs) return undefined;
    if (tool === 'Write') lay({ [tool_input.file_path]: input.content });
    else shell(input.command);
    await hook('post', { ...use, hook_event_name: 'PostToolUse', tool_response: {} });
    return undefined;
  }

  mkdirSync(cwd, { recursive: true });
  const identity = '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n';
  lay({ '.gitconfig': identity, ...scene.home }, machine.home);
  lay({ ...BASE, ...scene.committed });
  if (scene.git !== false) shell('git init -q && git add -A && git commit -qm start');
  lay(scene.uncommitted);
  if (scene.setup) shell(scene.setup);
  if (scene.prompt) await hook('prompt', { prompt: scene.prompt });
  for (const step of scene.earlier ?? []) {
    const refusal = step.person ? lay(step.person) : await attempt(step, { performs: true });
    if (refusal) throw new Error(`An earlier call was stopped: ${refusal}`);
  }
  return {
    cwd,
    lay,
    shell,
    attempt,
    contents: (names = []) =>
      names.map((name) => (machine.has(path(name)) ? machine.read(path(name)) : null)),
    doorward: (args, input = '') => machine.run(args, { cwd, env: hookEnv, input }),
  };
}
