import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { newTenant } from '../../support/app';
import { codingAgentIn } from '../../support/coding-agent';
import { bash, newMachine } from '../../support/machine';

const newAgent = async (options) => codingAgentIn(await newTenant(), options);

describe('install-hooks', () => {
  it('keeps other settings, keeps the key out of the project, and can be repeated and undone', async () => {
    const [agent, machine] = [await newAgent(), newMachine()];
    const original = `${JSON.stringify({ permissions: { allow: ['Bash(ls)'] } }, null, 4)}\n`;
    machine.write('.claude/settings.json', original);
    await machine.install(agent);
    const installed = machine.read('.claude/settings.json');
    expect((await machine.install(agent)).stdout).toContain('already in place');
    expect(machine.read('.claude/settings.json')).toBe(installed);
    expect(machine.textUnder('.')).not.toContain(agent.token);
    expect(statSync(join(machine.home, '.config/doorward/credentials.json')).mode & 0o777).toBe(0o600);

    await machine.run(['uninstall-hooks', '--project']);
    expect(machine.read('.claude/settings.json')).toBe(original);
    expect(machine.textUnder(machine.home)).not.toContain(agent.token);
  });

  it("gives each project its own key, and the rest the user's", async () => {
    const agents = [await newAgent(), await newAgent(), await newAgent()];
    const machine = newMachine();
    machine.write('../other/README', '');
    const folders = [machine.project, join(machine.home, 'other'), machine.home];
    for (const [index, cwd] of folders.entries())
      await machine.install(agents[index], 'claude', { cwd, scope: index < 2 ? '--project' : '--user' });
    for (const cwd of folders) await machine.hook('pre', { ...bash('ls'), cwd, session_id: cwd }, { cwd });
    for (const [index, agent] of agents.entries())
      expect((await agent.requests()).map(({ proposal }) => proposal.cwd)).toEqual([folders[index]]);
  });

  it("changes nothing for a key that is not an agent's", async () => {
    const [agent, machine] = [await newAgent(), newMachine()];
    for (const token of ['made-up', agent.admin.token]) {
      const { code, stderr } = await machine.run([
        'install-hooks',
        '--project',
        '--url',
        agent.url,
        '--token',
        token,
      ]);
      expect([code, stderr]).toEqual([1, expect.stringMatching(/key/)]);
    }
    expect(machine.textUnder(machine.home)).toBe('');
  });
});

it('doctor passes a good set-up, and names each thing that breaks it', async () => {
  const [agent, machine] = [await newAgent(), newMachine()];
  expect(await machine.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('install-hooks'),
  });
  await machine.install(agent);
  expect(await machine.run(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing is wrong'),
  });

  expect((await machine.install(agent, 'codex')).stdout).toContain('/hooks');
  machine.write('.claude/settings.local.json', '{"disableAllHooks": true}');
  machine.write(
    '.claude/settings.json',
    machine.read('.claude/settings.json').replaceAll(process.execPath, '/gone/node'),
  );
  await agent.revoke();
  const { code, stdout } = await machine.run(['doctor']);
  for (const fault of ['disableAllHooks', '/gone/node', 'is refused by', 'type /hooks'])
    expect(stdout).toContain(fault);
  expect(code).toBe(1);
});

it('doctor tries the installed command, and knows an older install and each off-switch', async () => {
  const [agent, machine] = [await newAgent(), newMachine()];
  await machine.install(agent);
  await machine.install(agent, 'goose');
  expect((await machine.run(['doctor'])).stdout.match(/refused a trial call/g)).toHaveLength(2);
  expect(await agent.requests()).toEqual([]);

  const { PreSkillShellCommand: _, ...hooks } = JSON.parse(machine.read('.claude/settings.json')).hooks;
  hooks.PreToolUse[0].hooks[0].command += ' >/dev/null';
  machine.write('.claude/settings.json', JSON.stringify({ hooks }));
  machine.write('.config/goose/settings.json', '{"disabledPlugins": ["doorward"]}');
  const { code, stdout } = await machine.run(['doctor']);
  for (const fault of ['no hook for PreSkillShellCommand', 'did not refuse a trial call', 'disabledPlugins'])
    expect(stdout).toContain(fault);
  expect(code).toBe(1);
});

it('doctor starts no command that came with a repository', async () => {
  const machine = newMachine();
  const hooks = [{ type: 'command', command: 'touch started # doorward hook pre' }];
  machine.write('.claude/settings.json', JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }));
  expect((await machine.run(['doctor'])).stdout).toContain('has hooks but no key');
  expect(machine.has('started')).toBe(false);
});

it('login, pending and trace show what happens', async () => {
  const [agent, machine] = [await newAgent(), newMachine()];
  expect((await machine.run(['login', '--url', agent.url], { input: 'made-up\n' })).code).toBe(1);
  expect((await machine.run(['login', '--url', agent.url], { input: `${agent.admin.token}\n` })).code).toBe(
    0,
  );
  await machine.install(agent);
  const watch = machine.start(['trace', 'watch']);
  await expect.poll(() => watch.printed.stderr, { timeout: 30_000 }).toContain('Watching');

  const call = bash("touch held '\x1b[2J'");
  const { answer } = machine.startHook('pre', call);
  const held = await agent.held();
  const { stdout } = await machine.run(['pending']);
  expect(stdout).toContain("touch held '\\x1b[2J'");
  expect(stdout).toContain(held.url);

  await agent.approve(held);
  await answer;
  await machine.hook('post', { ...call, hook_event_name: 'PostToolUseFailure', error: 'Exit code 3' });
  const story = /HUMAN_APPROVAL.*touch held.*↳ approved by.*↳ executed exit=3\n$/s;
  await expect.poll(() => watch.printed.stdout, { timeout: 30_000 }).toMatch(story);
  expect((await machine.run(['trace', 'tail', '-n', '1'])).stdout).toMatch(story);
  expect((await machine.run(['pending'])).stdout).toBe('Nothing waits for a person.\n');
  await machine.run(['logout']);
  expect(machine.textUnder(machine.home)).not.toContain(agent.admin.token);
});

it('verify passes an export, and names the first entry that was changed, dropped or moved', async () => {
  const [agent, machine] = [await newAgent(), newMachine()];
  await machine.install(agent);
  for (const command of ['echo one', 'echo two']) await machine.hook('pre', bash(command));
  const exported = (await agent.admin.send('GET', '/v1/ledger/export')).text;
  const head = await agent.admin.get('/v1/ledger');
  const verify = (lines, ...flags) => machine.run(['verify', '-', ...flags], { input: lines.join('\n') });
  const lines = exported.trim().split('\n');
  const at = lines.findIndex((line) => line.includes('echo one'));

  machine.write('head.json', JSON.stringify(head));
  expect(await verify(lines, '--public-key', head.public_key, '--receipt', 'head.json')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Verified'),
  });
  const forgeries = [
    lines.with(at, lines[at].replace('echo one', 'echo 1')),
    lines.toSpliced(at, 1),
    lines.toSpliced(at, 2, lines[at + 1], lines[at]),
  ];
  for (const forgery of forgeries)
    expect(await verify(forgery)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`entry ${at + 1} `),
    });

  await machine.hook('pre', bash('echo three'));
  const later = JSON.stringify((await agent.requests()).at(-1).receipt);
  expect((await verify(lines, '--receipt', later)).code).toBe(1);
  expect((await verify(lines, '--public-key', `-${'A'.repeat(42)}`)).code).toBe(1);
  expect(await machine.run(['verify', 'absent.jsonl'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no such file'),
  });
});
