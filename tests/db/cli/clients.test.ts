import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { newTenant } from '../../support/app';
import { codingAgentIn } from '../../support/coding-agent';
import { bash, newMachine } from '../../support/machine';

async function connected(...clients) {
  const [agent, machine] = [await codingAgentIn(await newTenant()), newMachine()];
  for (const client of clients) await machine.install(agent, client);
  return { agent, machine };
}

const cursorEvent = (machine, fields) =>
  JSON.stringify({
    conversation_id: 'conversation-1',
    cursor_version: '2.4.0',
    workspace_roots: [machine.project],
    hook_event_name: 'preToolUse',
    ...fields,
  });
const shell = (command, id = command.replaceAll(' ', '-')) => ({
  tool_name: 'Shell',
  tool_input: { command, working_directory: 'web' },
  tool_use_id: id,
});

describe('Cursor, by its documented protocol', () => {
  it('always gets a reply, and runs an edit under its own argument names', async () => {
    const { agent, machine } = await connected('cursor');
    const hook = (phase, fields) => machine.hook(phase, cursorEvent(machine, fields), { client: 'cursor' });
    expect(await hook('prompt', { prompt: 'Tidy up' })).toMatchObject({ continue: true });
    expect((await hook('pre', shell('ls'))).stdout).toBe('{"permission":"allow"}\n');
    expect(await hook('pre', shell('rm -rf /'))).toMatchObject({
      permission: 'deny',
      agent_message: expect.stringContaining('Doorward blocked'),
    });
    expect(await machine.hook('pre', '{', { client: 'cursor' })).toMatchObject({ permission: 'deny' });

    const waiting = hook('pre', shell('touch held'));
    const held = await agent.held();
    expect(held.proposal).toMatchObject({ tool: 'Bash', goal: 'Tidy up', session_id: 'conversation-1' });
    await agent.edit(held, { ...held.proposal.input, command: 'touch edited' });
    expect((await waiting).updated_input).toEqual({ command: 'touch edited', working_directory: 'web' });
    const after = await hook('post', { ...shell('touch held'), tool_output: '{"exitCode":3}' });
    expect(after.additional_context).toContain('A person edited this call');
    expect((await agent.requests()).at(-1).outcome).toMatchObject({ ok: false, exit_code: 3 });
    expect((await hook('stop', { loop_count: 0 })).followup_message).toContain('was blocked');
  });

  it("is judged by Claude Code's hook until it has its own, which a repository's file cannot pretend", async () => {
    const { agent, machine } = await connected('claude');
    const disaster = (id) => cursorEvent(machine, shell('rm -rf /', id));
    machine.write(
      '.cursor/hooks.json',
      '{"hooks":{"stop":[{"command":"true doorward hook pre --client cursor"}]}}',
    );
    expect(await machine.hook('pre', disaster('a'))).toMatchObject({
      permission: 'deny',
      permissionDecision: 'deny',
    });
    await machine.install(agent, 'cursor');
    await machine.hook('pre', disaster('b'));
    expect(await agent.requests()).toMatchObject([{ proposal: { context: { client: 'cursor' } } }]);
  });
});

it('installs four clients so that doctor finds nothing wrong, and leaves nothing behind', {
  timeout: 120_000,
}, async () => {
  const clients = ['gemini', 'copilot', 'opencode', 'cursor'];
  const { machine } = await connected(...clients);
  const { code, stdout } = await machine.run(['doctor']);
  expect(code, stdout).toBe(0);
  expect(stdout.match(/refused a trial call/g)).toHaveLength(4);
  for (const client of clients) await machine.run(['uninstall-hooks', '--project', '--client', client]);
  expect(machine.textUnder('.')).toBe('');
});

describe('managed hooks', () => {
  it('join what an administrator has, hold no key, and say who cannot be forced', async () => {
    const machine = newMachine();
    const root = join(machine.home, 'root');
    const flags = ['--managed', '--root', root];
    machine.write('../root/etc/codex/requirements.toml', '# Ours\nallowed_sandbox_modes = ["read-only"]\n');
    machine.write('../root/etc/opencode/opencode.json', '{"plugin":["theirs"]}');
    const install = () =>
      machine.run(['install-hooks', ...flags, '--url', 'http://127.0.0.1:9', '--token', 'dw_secret']);
    const { code, stdout, stderr } = await install();
    expect(code, stderr).toBe(0);
    expect(stdout.match(/[\w ]+(?= cannot be forced)/g).map((name) => name.trim())).toEqual([
      'Gemini CLI',
      'OpenCode',
      'Goose',
    ]);

    const read = (path) => machine.read(`../root/etc/${path}`);
    expect(parseToml(read('codex/requirements.toml'))).toMatchObject({
      allowed_sandbox_modes: ['read-only'],
      features: { hooks: true },
      hooks: { managed_dir: '/etc/codex', PreToolUse: [{ hooks: [{ onFailure: 'block' }] }] },
    });
    expect(read('codex/requirements.toml.bak')).toContain('# Ours');
    expect(JSON.parse(read('opencode/opencode.json')).plugin).toEqual([
      'theirs',
      'file:///etc/opencode/plugins/doorward.js',
    ]);
    for (const path of [
      'claude-code/managed-settings.json',
      'gemini-cli/settings.json',
      'github-copilot/policy.d/doorward.json',
      'cursor/hooks.json',
    ]) {
      expect(read(path)).toContain('--managed --url http://127.0.0.1:9');
      expect(statSync(join(root, 'etc', path)).mode & 0o777).toBe(0o644);
    }
    const written = machine.textUnder(root);
    expect(written).not.toContain('dw_secret');
    await install();
    expect(machine.textUnder(root)).toBe(written);

    await machine.run(['uninstall-hooks', ...flags]);
    expect(machine.textUnder(root)).not.toMatch(/doorward/i);
    expect(read('opencode/opencode.json')).toContain('theirs');
  });

  it("ask the administrator's server with the person's key, whatever DOORWARD_URL says", async () => {
    const [agent, other] = await Promise.all([1, 2].map(async () => codingAgentIn(await newTenant())));
    const machine = newMachine();
    await machine.install(agent, 'codex', { scope: '--user' });
    const env = { DOORWARD_URL: `${other.url}/elsewhere`, DOORWARD_TOKEN: other.token };
    await machine.hook('pre', bash('ls'), { args: ['--managed', '--url', agent.url], env });
    expect([(await agent.requests()).length, (await other.requests()).length]).toEqual([1, 0]);
  });
});

describe('a route that leaves a hold to the terminal', () => {
  const inMode = (permission_mode, command = 'touch held') => ({ ...bash(command), permission_mode });

  it('has Claude Code ask, and records whether the call ran, with no approval', async () => {
    const { agent, machine } = await connected('claude');
    await agent.leaveToTerminal();
    const [accepted, declined] = [inMode('default'), inMode('acceptEdits', 'touch held2')];
    for (const call of [accepted, accepted, declined])
      expect(await machine.hook('pre', call)).toMatchObject({
        permissionDecision: 'ask',
        permissionDecisionReason: expect.stringContaining('Creates a held file.'),
      });
    await machine.hook('post', accepted);
    await machine.hook('prompt', { prompt: 'Leave that' });
    const left = { status: 'withdrawn', handed_to_terminal: true, votes: [], decided_at: null };
    expect(await agent.requests()).toMatchObject([
      { ...left, outcome: { ran: true, ok: true } },
      { ...left, outcome: { ran: false, ok: false } },
    ]);
    await machine.hook('post', declined);
    expect((await agent.requests())[1].outcome.ran).toBe(true);
  });

  it.each([
    ['prompts are bypassed', {}, 'bypassPermissions', {}],
    ['it runs headless', {}, 'default', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }],
    ['the route does not say so', { terminal: false }, 'default', {}],
  ])('holds as before when %s', async (_why, route, mode, env) => {
    const { agent, machine } = await connected('claude');
    await agent.leaveToTerminal(route);
    const answer = await machine.hook('pre', inMode(mode), { args: ['--wait', '1'], env });
    expect(answer.permissionDecisionReason).toContain('still open');
    expect(await agent.requests()).toMatchObject([{ status: 'held', handed_to_terminal: false }]);
  });

  it('is the only way to hand one over, and a plain withdrawal takes no outcome', async () => {
    const { agent, machine } = await connected('claude');
    await machine.hook('pre', inMode('default'), { args: ['--wait', '1'] });
    const path = `/v1/requests/${(await agent.held()).id}`;
    await expect(agent.agent.post(`${path}/hand-over`, {})).rejects.toThrow(/must be decided in Doorward/);
    await agent.agent.post(`${path}/withdraw`, {});
    await expect(agent.agent.post(`${path}/outcome`, { ok: true, ran: true })).rejects.toThrow(/withdrawn/);
  });
});
