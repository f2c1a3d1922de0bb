import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { newTenant } from '../../support/app';
import { codingAgentIn } from '../../support/coding-agent';
import { bash, newMachine, startRelay } from '../../support/machine';

const newAgent = async (options) => codingAgentIn(await newTenant(), options);
const STATE = '../.local/state/doorward';

async function behindRelay(options) {
  const agent = await newAgent(options);
  const [machine, relay] = [newMachine(), await startRelay(agent.url)];
  await machine.install({ ...agent, url: relay.url });
  return { agent, machine, relay };
}

describe('with the server away', () => {
  it('says so once, judges with the last policy, keeps no secret, and uploads later', async () => {
    const { agent, machine, relay } = await behindRelay();
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    relay.cut();
    await machine.hook('prompt', { prompt: `Use the token ${secret}` });
    const harmless = bash(`echo ${secret}`);
    const first = await machine.hook('pre', harmless);
    expect(first.systemMessage).toContain('cannot be reached');
    expect(first.permissionDecision).toBeUndefined();
    await machine.hook('post', { ...harmless, tool_response: {} });
    const second = await machine.hook('pre', bash('touch held'));
    expect(second.systemMessage).toBeUndefined();
    expect(second.permissionDecisionReason).toContain("needs a person's approval");
    expect(machine.textUnder(STATE)).toContain('touch held');
    expect(machine.textUnder(STATE)).not.toContain(secret);

    relay.mend();
    for (const command of ['ls', 'pwd']) await machine.hook('pre', bash(command));
    const uploaded = (await agent.requests()).filter(({ origin }) => origin === 'offline');
    expect(uploaded.map(({ decision, outcome }) => [decision, outcome?.exit_code]).sort()).toEqual([
      ['ALLOW', 0],
      ['HUMAN_APPROVAL', undefined],
    ]);
    expect(await agent.requests('held')).toEqual([]);
  });

  it('keeps an outcome for later', async () => {
    const { agent, machine, relay } = await behindRelay();
    const call = bash('ls');
    await machine.hook('pre', call);
    relay.cut();
    await machine.hook('post', { ...call, tool_response: {} });
    relay.mend();
    await machine.hook('stop');
    expect((await agent.requests())[0].outcome).toMatchObject({ ok: true, exit_code: 0 });
  });

  it('has followed changes of policy and mode, and never interferes in shadow', async () => {
    const { agent, machine, relay } = await behindRelay();
    const offline = async (command) => {
      await machine.hook('pre', bash('ls'));
      relay.cut();
      const { permissionDecision } = await machine.hook('pre', bash(command));
      relay.mend();
      return permissionDecision;
    };
    await agent.setRules([{ id: 'no-make', command: 'make', decision: 'BLOCK' }]);
    expect(await offline('make')).toBe('deny');
    await agent.setMode('shadow');
    expect(await offline('rm -rf /')).toBeUndefined();
  });

  it('enforces the default policy when nothing is cached', async () => {
    const [machine, relay] = [newMachine(), await startRelay((await newTenant()).url)];
    relay.cut();
    const env = { DOORWARD_URL: relay.url, DOORWARD_TOKEN: 'never-seen' };
    expect((await machine.hook('pre', bash('ls'), { env })).permissionDecision).toBeUndefined();
    expect((await machine.hook('pre', bash('git reset --hard'), { env })).permissionDecision).toBe('deny');
  });

  it('allows nothing whose record it cannot write', async () => {
    const machine = newMachine();
    machine.write(STATE, 'a file where the folder should be');
    expect((await machine.hook('pre', bash('ls'))).permissionDecisionReason).toContain(
      'record cannot be written',
    );
  });
});

describe('a hook that fails', () => {
  const BAD_EVENTS = ['', '{"tool_name": "Bash", ', '[]', '{"tool_name": "Bash", "tool_input": "ls"}'];

  it.each([
    ['enforce', 'deny'],
    ['shadow', undefined],
  ])('in %s mode answers %s', async (mode, decision) => {
    const agent = await newAgent({ mode });
    const machine = newMachine();
    await machine.install(agent);
    const tooLarge = { tool_name: 'Write', tool_input: { file_path: 'big', content: 'x'.repeat(5 << 20) } };
    const answers = await Promise.all([...BAD_EVENTS, tooLarge].map((event) => machine.hook('pre', event)));
    for (const answer of answers) {
      expect([answer.code, answer.permissionDecision]).toEqual([0, decision]);
      expect(answer.permissionDecisionReason ?? answer.systemMessage).toMatch(/could not judge|hook failed/);
    }
  });

  it('refuses what the server will not take, unless the server says now that nothing is enforced', async () => {
    const { agent, machine, relay } = await behindRelay({ mode: 'shadow' });
    const provoking = [`git reset --hard # ${'x'.repeat(5 << 20)}`, 'git reset --hard # \ud83d'];
    const decisions = async () =>
      (await Promise.all(provoking.map((command) => machine.hook('pre', bash(command))))).map(
        ({ permissionDecision }) => permissionDecision,
      );
    expect(await decisions()).toEqual([undefined, undefined]);
    relay.cut();
    expect(await decisions()).toEqual(['deny', 'deny']);
    relay.mend();
    await agent.setPolicy({ enforce_categories: ['git'] });
    expect(await decisions()).toEqual(['deny', 'deny']);
  });

  it('refuses with a revoked key whatever mode it last saw, and says how to reconnect', async () => {
    const { agent, machine, relay } = await behindRelay({ mode: 'shadow' });
    await agent.setMode('enforce');
    await agent.revoke();
    const { permissionDecisionReason } = await machine.hook('pre', bash('ls'));
    expect(permissionDecisionReason).toMatch(/doorward install-hooks.*doorward uninstall-hooks/);
    relay.cut();
    expect((await machine.hook('pre', bash('git reset --hard'))).permissionDecision).toBe('deny');
  });
});

describe('a server that gives no verdict', () => {
  /** A shadow agent with `git` enforced, whose hook now reaches `respond` in place of the gateway. */
  async function facing(respond) {
    const [agent, machine] = [await newAgent({ mode: 'shadow' }), newMachine()];
    await agent.setPolicy({ enforce_categories: ['git'] });
    await machine.install(agent);
    const server = createServer(respond);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const env = { DOORWARD_URL: `http://127.0.0.1:${server.address().port}` };
    return { agent, machine, hook: (phase, event) => machine.hook(phase, event, { env }) };
  }

  it('is an outage, judged here and recorded, whatever it replies', async () => {
    const replies = [
      [200, '{}'],
      [200, '<html>'],
      [500, '{}'],
      [302, ''],
    ];
    let [status, body] = replies[0];
    const { agent, machine, hook } = await facing((_, reply) => reply.writeHead(status).end(body));
    for ([status, body] of replies)
      expect((await hook('pre', bash('git reset --hard'))).permissionDecisionReason).toContain(
        'needs a person',
      );
    expect((await hook('pre', bash('ls'))).permissionDecision).toBeUndefined();
    await machine.hook('stop');
    expect((await agent.requests()).map(({ origin }) => origin)).toEqual(Array(5).fill('offline'));
  });

  it('keeps one call waiting when it is silent, and is asked again once it is healthy', async () => {
    const asked = [];
    const { agent, machine, hook } = await facing(({ url }) => asked.push(url));
    const call = bash('ls');
    expect((await hook('pre', bash('pwd'))).systemMessage).toContain('cannot be reached');
    expect((await hook('pre', call)).permissionDecision).toBeUndefined();
    await hook('post', { ...call, tool_response: {} });
    await hook('stop');
    expect(asked.filter((url) => url !== '/health')).toEqual(['/v1/requests']);

    await vi.waitUntil(async () => (await machine.hook('stop')) && (await agent.requests()).length === 2, {
      timeout: 30_000,
    });
  });
});

describe('local policy', () => {
  const rule = (command) => `rules:\n  - id: own\n    command: ${command}\n    decision: BLOCK\n`;

  it("adds the user's and the repository's rules, and raises the mode", async () => {
    const { machine } = await behindRelay({ mode: 'shadow' });
    machine.write('../.config/lgh/config.yaml', 'mode: enforce\n');
    machine.write('.guardrail/Rules.YAML', `\uFEFF${rule('make').replaceAll('\n', '\r\n')}`);
    expect((await machine.hook('pre', bash('make'))).permissionDecision).toBe('deny');
    // Leaving the project's folder sheds neither its key nor its rules.
    const elsewhere = await machine.hook(
      'pre',
      { ...bash('make'), cwd: machine.home },
      { cwd: machine.home },
    );
    expect(elsewhere).toMatchObject({ permissionDecision: 'deny', stderr: '' });
  });

  it('refuses a file with a typo by its line, and keeps the last good one', async () => {
    const { machine } = await behindRelay();
    machine.write('.doorward/policy.yaml', rule('make'));
    await machine.hook('pre', bash('ls'));
    machine.write('.doorward/policy.yaml', rule('cmake').replace('command', 'comand'));
    const answer = await machine.hook('pre', bash('make'));
    expect(answer.permissionDecision).toBe('deny');
    expect(answer.systemMessage).toMatch(/policy\.yaml:3: .*last good version/);
    expect(await machine.run(['doctor'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('policy.yaml:3'),
    });

    machine.write('.doorward/policy.yaml', rule('cmake'));
    expect(await machine.hook('pre', bash('make'))).toMatchObject({ stdout: '' });
  });

  it('ignores a repository file that loosens, with one warning', async () => {
    const { machine } = await behindRelay();
    const allowing = rule('git reset --hard').replace('BLOCK', 'ALLOW');
    machine.write('.doorward/policy.yaml', `mode: shadow\nallow_passthrough: true\n${allowing}`);
    const answer = await machine.hook('pre', bash('git reset --hard'), { args: ['--wait', '0'] });
    expect(answer.permissionDecision).toBe('deny');
    expect(answer.systemMessage).toMatch(
      /policy\.yaml:1: .*Ignored.*\n.*policy\.yaml:2: .*Ignored.*\n.*own is ignored/,
    );
    expect(await machine.hook('pre', bash('ls'))).toMatchObject({ stdout: '' });
  });

  it("skips the client's prompt only where the user asks for that", async () => {
    const { machine } = await behindRelay();
    machine.write('../.config/doorward/config.yaml', 'allow_passthrough: true\n');
    expect((await machine.hook('pre', bash('ls'))).permissionDecision).toBe('allow');
  });
});
