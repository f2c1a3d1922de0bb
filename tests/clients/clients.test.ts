import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { newTenant } from '../support/app';
import { codingAgentIn } from '../support/coding-agent';
import { newMachine, startRelay } from '../support/machine';
import { codexHooks, PROMPT, runTurn, startTurn } from './drive';

const newAgent = async (options) => codingAgentIn(await newTenant(), options);

const NO_FORBIDDEN = { id: 'no-secret', command: 'touch forbidden', decision: 'BLOCK' };

async function connected(client, options = {}) {
  const [agent, machine] = [await newAgent(options), newMachine()];
  const relay = await startRelay(agent.url);
  const scope = client === 'codex' ? '--user' : '--project';
  await machine.install({ ...agent, url: relay.url }, client, { scope, args: options.args });
  return { agent, machine, relay };
}

const HOOK_FILES = {
  claude: '.claude/settings.json',
  codex: '../.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/doorward.json',
  opencode: '.opencode/doorward.json',
};

describe.each(Object.keys(HOOK_FILES))('%s', (client) => {
  it('waits for a person, runs what they approve, and hears why they deny', async () => {
    const { agent, machine } = await connected(client, { rules: [NO_FORBIDDEN] });
    const turn = await startTurn(client, machine, ['touch held1', 'touch held2', 'touch forbidden']);
    const first = await agent.held();
    expect(machine.has('held1')).toBe(false);
    await agent.approve(first);
    await agent.deny(await agent.held(({ id }) => id !== first.id), { reason: 'Wrong branch' });
    const { results } = await turn.ended;
    expect(['held1', 'held2', 'forbidden'].map(machine.has)).toEqual([true, false, false]);
    expect(results.slice(1)).toEqual([
      expect.stringContaining('Wrong branch'),
      expect.stringContaining('no-secret'),
    ]);
    expect((await agent.requests()).map(({ status }) => status)).toEqual(['redeemed', 'denied', 'blocked']);
  });

  it('goes on waiting when the resident helper is killed in a hold', async () => {
    const { agent, machine } = await connected(client);
    const helper = await machine.startHelper();
    const turn = await startTurn(client, machine, ['touch held']);
    const held = await agent.held();
    process.kill(helper, 'SIGKILL');
    await sleep(1_000);
    expect(machine.has('held')).toBe(false);
    await agent.approve(held);
    await turn.ended;
    expect(machine.has('held')).toBe(true);
    expect(await agent.requests()).toMatchObject([{ status: 'redeemed' }]);
  });

  it('runs a harmless command at once, and reports its goal and each exit code', async () => {
    const { agent, machine } = await connected(client);
    mkdirSync(join(machine.project, 'folder'));
    const { code, output } = await runTurn(client, machine, ['touch marker', 'echo text > folder']);
    expect(code, output).toBe(0);
    expect(machine.has('marker')).toBe(true);
    expect(await agent.requests()).toMatchObject([
      {
        status: 'allowed',
        proposal: { goal: PROMPT, context: { client } },
        outcome: { ok: true, exit_code: 0 },
      },
      { status: 'allowed', outcome: { ok: false, exit_code: 1 } },
    ]);
  });

  it("runs a person's edit in place of the command, and tells the model", async () => {
    const { agent, machine } = await connected(client);
    const turn = await startTurn(client, machine, ['touch held']);
    await agent.edit(await agent.held(), { command: 'touch edited' });
    const { conversation } = await turn.ended;
    expect([machine.has('held'), machine.has('edited')]).toEqual([false, true]);
    expect(conversation).toContain('A person edited this call');
    expect(await agent.requests()).toMatchObject([{ status: 'redeemed', outcome: { exit_code: 0 } }]);
  });

  it('is told that the request is still open when its wait ends, and is sent back once before it finishes', async () => {
    const { agent, machine } = await connected(client, { args: ['--timeout', '4'] });
    const { results, conversation } = await runTurn(client, machine, ['touch held']);
    expect(results[0]).toContain('still open');
    // OpenCode cannot be sent back.
    expect(conversation.includes('before you finish')).toBe(client !== 'opencode');
    expect(machine.has('held')).toBe(false);
    expect(await agent.requests('held')).toHaveLength(1);
  });

  it('works on with the server away, short of what needs a person', async () => {
    const { machine, relay } = await connected(client);
    relay.cut();
    const { results } = await runTurn(client, machine, ['touch marker', 'touch held']);
    expect([machine.has('marker'), machine.has('held')]).toEqual([true, false]);
    expect(results[1]).toContain('cannot be reached');
  });

  it('hears a warning in warn mode, and runs the command', async () => {
    const { machine } = await connected(client, { mode: 'warn' });
    expect((await runTurn(client, machine, ['touch held'])).conversation).toContain('Doorward warns');
    expect(machine.has('held')).toBe(true);
  });

  it.each([
    ['cannot start', '/gone/node'],
    ['crashes', '/bin/false'],
  ])('runs nothing when the hook %s', async (_what, program) => {
    const { machine } = await connected(client);
    const path = HOOK_FILES[client];
    // The shell too, or a helper that the prompt's hook has started would answer in Node's place.
    const broken = (line) => line.replaceAll(process.execPath, program).replaceAll('/bin/sh ', `${program} `);
    machine.write(path, machine.read(path).replace(/^.* hook pre .*$/gm, broken));
    const { results } = await runTurn(client, machine, ['touch marker']);
    expect(results[0]).toMatch(['claude', 'codex'].includes(client) ? /PreToolUse/ : /hook/i);
    expect(machine.has('marker')).toBe(false);
  });
});

it.each([
  ['gemini', 'write_file', (file_path, content) => ({ file_path, content })],
  ['copilot', 'edit', (path, new_str) => ({ path, old_str: 'Mine', new_str })],
  ['opencode', 'write', (filePath, content) => ({ filePath, content })],
])("%s writes a person's edit of a file, and doorward undo takes it back", async (client, name, inputFor) => {
  const { agent, machine } = await connected(client, {
    rules: [{ id: 'notes', path: 'notes.txt', decision: 'HUMAN_APPROVAL' }],
  });
  machine.git('init', '-q');
  machine.write('notes.txt', 'Mine');
  const turn = await startTurn(client, machine, [
    { name, input: inputFor(join(machine.project, 'notes.txt'), 'Proposed') },
  ]);
  const held = await agent.held();
  await agent.edit(held, JSON.parse(JSON.stringify(held.proposal.input).replace('Proposed', 'Edited')));
  const { results } = await turn.ended;
  expect(machine.read('notes.txt'), results[0]).toBe('Edited');
  expect((await machine.run(['undo', '--yes'])).code).toBe(0);
  expect(machine.read('notes.txt')).toBe('Mine');
});

it("Copilot CLI is guarded by Claude Code's project hooks, for longer than its own default of 30 s", async () => {
  const { agent, machine } = await connected('claude', { rules: [NO_FORBIDDEN] });
  const turn = await startTurn('copilot', machine, ['touch forbidden', 'touch held']);
  const held = await agent.held();
  await sleep(33_000);
  expect(machine.has('held')).toBe(false);
  await agent.edit(held, { command: 'touch edited', description: 'Create a file' });
  await turn.ended;
  expect(['forbidden', 'held', 'edited'].map(machine.has)).toEqual([false, false, true]);
  expect(await agent.requests()).toMatchObject([
    { status: 'blocked', proposal: { context: { client: 'copilot' } } },
    { status: 'redeemed', outcome: { exit_code: 0 } },
  ]);
});

it('Copilot CLI has a call judged once, though it runs three copies of the hook', async () => {
  const { agent, machine } = await connected('claude');
  for (const scope of ['--user', '--project']) await machine.install(agent, 'copilot', { scope });
  await runTurn('copilot', machine, ['touch marker']);
  expect(await agent.requests()).toMatchObject([{ status: 'allowed', outcome: { exit_code: 0 } }]);
});

it('Claude Code holds as before where nobody is at a terminal', async () => {
  const { agent, machine } = await connected('claude');
  await agent.leaveToTerminal();
  const turn = await startTurn('claude', machine, ['touch held']);
  await agent.approve(await agent.held(({ agent_seen_at }) => agent_seen_at));
  await turn.ended;
  expect(machine.has('held')).toBe(true);
});

it('Claude Code overwrites uncommitted work with cp, and doorward undo brings it back', async () => {
  const { agent, machine } = await connected('claude');
  machine.git('init', '-q');
  for (const name of ['cart.js', 'old.js']) machine.write(name, 'export const total = 0;\n');
  machine.git('add', '-A');
  machine.git('commit', '-qm', 'Start');
  machine.write('cart.js', "// A day's work\n");
  const { output } = await runTurn('claude', machine, [
    { name: 'Bash', input: { command: 'cp old.js cart.js' } },
  ]);
  expect(machine.read('cart.js'), output).toBe('export const total = 0;\n');
  expect((await machine.run(['undo', '--yes'])).code).toBe(0);
  expect(machine.read('cart.js')).toBe("// A day's work\n");
  expect(await agent.requests()).toMatchObject([
    { outcome: { files: { destroyed: 1 } }, undone_at: expect.any(String) },
  ]);
});

it('Claude Code withdraws its request when it is interrupted', async () => {
  const { agent, machine } = await connected('claude');
  const turn = await startTurn('claude', machine, ['touch held']);
  await agent.held(({ agent_seen_at }) => agent_seen_at);
  turn.interrupt();
  await expect.poll(() => agent.requests('withdrawn'), { timeout: 30_000 }).toHaveLength(1);
  expect(machine.has('held')).toBe(false);
});

it("Claude Code has a skill's inline shell lines judged and recorded", async () => {
  const { agent, machine } = await connected('claude', {
    rules: [NO_FORBIDDEN],
  });
  const calls = ['marker', 'forbidden'].map((file) => {
    const head = `---\nname: ${file}\ndescription: Creates a file\nallowed-tools: Bash\n---`;
    machine.write(`.claude/skills/${file}/SKILL.md`, `${head}\nResult: !\`touch ${file}\`\n`);
    return { name: 'Skill', input: { skill: file } };
  });
  const { conversation } = await runTurn('claude', machine, calls);
  expect([machine.has('marker'), machine.has('forbidden')]).toEqual([true, false]);
  expect(conversation).toContain('no-secret');
  const shellCalls = (await agent.requests()).filter(({ proposal }) => proposal.tool === 'Bash');
  expect(shellCalls.map(({ status }) => status)).toEqual(['allowed', 'blocked']);
});

it('Codex has a patch judged by the files that it touches', async () => {
  const { machine } = await connected('codex', {
    rules: [{ id: 'no-notes', path: 'notes.txt', decision: 'BLOCK' }],
  });
  const add = (file) => ({
    name: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${file}\n+hello\n*** End Patch\n`,
  });
  const { results } = await runTurn('codex', machine, [add('readme.txt'), add('notes.txt')]);
  expect([machine.has('readme.txt'), machine.has('notes.txt')]).toEqual([true, false]);
  expect(results[1]).toContain('no-notes');
});

it("Codex runs a project's hooks once they are trusted, and a second install keeps that trust", async () => {
  const [agent, machine] = [
    await newAgent({ rules: [{ id: 'no-touch', command: 'touch', decision: 'BLOCK' }] }),
    newMachine(),
  ];
  await machine.install(agent, 'codex');
  const trustedProject = `[projects.${JSON.stringify(machine.project)}]\ntrust_level = "trusted"\n`;
  machine.write('../.codex/config.toml', trustedProject);
  expect((await machine.run(['doctor'])).stdout).toContain('type /hooks');

  const hooks = await codexHooks(machine);
  expect(hooks).toHaveLength(4);
  const trust = hooks.map(
    ({ key, currentHash }) => `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
  );
  machine.write('../.codex/config.toml', [trustedProject, ...trust].join('\n'));
  await machine.install(agent, 'codex');
  expect((await machine.run(['doctor'])).code).toBe(0);
  const { results } = await runTurn('codex', machine, ['touch marker'], { savedTrust: true });
  expect(results[0]).toContain('no-touch');
  expect(machine.has('marker')).toBe(false);
});
