import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { waitSeconds } from '@/lib/protocols/mcp/tool';
import { actionsReply, frameReply, resultReply } from '@/lib/wire/geometra';
import { bash, newTenant, RISKY, signIn, tablesContaining } from '../../support/app';
import { PAYOUT, steppedClaims } from '../../support/apps';
import { mcpClient, overHttp } from '../../support/mcp';
import { scratchFolder } from '../../support/scratch';
import { bin, cleanEnv, doorward } from '../../support/server';
import { FORCE_PUSH } from '../answers/cases';

const NOW = { wait_seconds: 0 };
const PUSH = { tool: 'Bash', input: { command: RISKY }, cwd: '/home/dev/project' };

async function connect(key, query, options) {
  const mcp = await mcpClient(overHttp(key, query), options);
  onTestFinished(() => mcp.client.close());
  return mcp;
}

describe.each([
  ['the 2025 protocol', undefined],
  ['the 2026 protocol', { versionNegotiation: { mode: { pin: '2026-07-28' } } }],
])('over %s', (_era, options) => {
  it('lists tools by scope', async () => {
    const t = await newTenant();
    const namesFor = async (key) => (await connect(key, '', options)).names();
    const agent = await namesFor(t.agent);
    expect(agent).toEqual(
      expect.arrayContaining([
        ...['inspect_frame', 'list_actions', 'request_action', 'replay_trace', 'request_approval', 'wait'],
        ...['check_answer', 'propose_memory', 'read_memory'],
        ...['inspect_frame', 'list_actions', 'request_action', 'get_trace', 'get_replay'].map(
          (name) => `geometra_gateway_${name}`,
        ),
      ]),
    );
    expect(agent.filter((name) => name.includes('approve'))).toEqual([]);
    const operator = await namesFor(t.operator);
    expect(operator).toEqual(expect.arrayContaining(['approve_action', 'geometra_gateway_approve_action']));
    expect(operator.filter((name) => /request|propose|check/.test(name))).toEqual([]);
    expect(await namesFor(t.admin)).not.toContain('request_action');
    expect(await namesFor(await t.key(['publish']))).toEqual([]);
  });

  it('holds a call open until a person has approved and the app has reported', async () => {
    const t = await steppedClaims(await newTenant());
    const [agent, operator] = [await connect(t.agent, '', options), await connect(t.operator, '', options)];
    const reply = agent.call('request_action', { ...PAYOUT, frameId: t.frame.id });
    const { id } = await t.nextHeld();
    const granted = await operator.call('approve_action', { approvalId: id, actor: 'somebody else' });
    expect(granted.result.status).toBe('executing');
    await t.work();
    expect(await reply).toMatchObject({
      status: 'completed',
      request_id: id,
      result: { status: 'completed' },
    });
    expect(t.desk.payouts).toHaveLength(1);
    expect((await t.operator.get(`/v1/requests/${id}`)).votes[0].name).toBe('operator');
  });
});

describe('app tools', () => {
  it("reply in Geometra's shapes, and say pending when a wait ends", async () => {
    const t = await steppedClaims(await newTenant());
    const { call } = await connect(t.agent, '?session_id=chat-1');
    expect(frameReply.strict().parse(await call('geometra_gateway_inspect_frame')).frame.id).toBe(t.frame.id);
    const { actions } = actionsReply.strict().parse(await call('list_actions'));
    expect(actions.map(({ id }) => id)).toContain('approve-payout');

    const { result } = resultReply.strict().parse(await call('geometra_gateway_request_action', PAYOUT));
    expect(result.status).toBe('awaiting_approval');
    const pending = {
      status: 'pending',
      request_id: result.requestId,
      url: expect.stringContaining('/requests/'),
    };
    expect(await call('request_action', { ...PAYOUT, wait_seconds: 0.05 })).toMatchObject(pending);
    await t.grant(result);
    expect(await call('wait', { request_id: result.requestId, ...NOW })).toMatchObject(pending);
    await t.work();
    expect(await call('wait', { request_id: result.requestId })).toMatchObject({ status: 'completed' });

    const { replay } = await call('replay_trace');
    expect(replay.actions).toMatchObject([{ frameBefore: { id: t.frame.id }, frameAfter: {} }]);
    expect(await call('geometra_gateway_get_replay')).toEqual({ replay });
    expect(await call('geometra_gateway_get_trace')).toEqual({ trace: replay.trace });
    expect(await call('replay_trace', { request_id: result.requestId })).toMatchObject({
      request: { session_id: 'chat-1' },
      ledger: { verified: true },
    });
  });

  it('let no agent approve, by a field or by a tool that it was not shown', async () => {
    const t = await steppedClaims(await newTenant());
    const { call } = await connect(t.adjuster);
    const { request_id, status } = await call('request_action', { ...PAYOUT, ...NOW, approved: true });
    expect(status).toBe('pending');
    for (const name of ['approve_action', 'geometra_gateway_approve_action']) {
      expect(await call(name, { approvalId: request_id })).toMatchObject({
        isError: true,
        code: 'missing_scope',
      });
    }
    expect(await t.claim()).toBeNull();
    expect(await t.admin.get('/v1/ledger/export')).toContain('"operation":"MCP approve_action"');
  });

  it('find the only app, and ask which when there are several', async () => {
    const t = await newTenant();
    const publisher = await t.key(['publish']);
    const publish = (app) => publisher.post(`/frame?app=${app}`, { route: `/${app}`, actions: [] });
    const { call } = await connect(t.agent);
    expect(await call('inspect_frame')).toEqual({ frame: null });
    expect((await call('request_action', PAYOUT)).status).toBe('no_frame');
    await publish('claims');
    expect((await call('inspect_frame')).frame.route).toBe('/claims');
    await publish('billing');
    expect((await call('inspect_frame')).error).toBe('app: name one of billing, claims');
    expect((await call('list_apps')).apps).toHaveLength(2);
    expect((await call('inspect_frame', { app: 'billing' })).frame.route).toBe('/billing');
    expect((await (await connect(t.agent, '?app=claims')).call('inspect_frame')).frame.route).toBe('/claims');
  });
});

describe('request_approval', () => {
  it('gives one go-ahead for one approval, and keeps no secret', async () => {
    const t = await newTenant();
    const { call } = await connect(t.agent);
    const secret = `ghp_${'m4C5p6'.repeat(6)}`;
    const mail = { tool: 'send_email', input: { to: 'ann@example.test', token: secret }, ...NOW };
    const { request_id, ...first } = await call('request_approval', mail);
    expect(first).toMatchObject({ status: 'pending', go_ahead: false });
    expect((await call('request_approval', mail)).request_id).toBe(request_id);
    await t.approve(await t.nextHeld());
    expect(await call('wait', { request_id })).toMatchObject({ status: 'approved' });

    const replies = await Promise.all([1, 2, 3].map(() => call('request_approval', mail)));
    expect(replies.filter(({ go_ahead }) => go_ahead)).toMatchObject([{ request_id, status: 'approved' }]);
    expect((await t.operator.get(`/v1/requests/${request_id}`)).status).toBe('redeemed');
    expect(await tablesContaining(secret)).toEqual([]);
  });

  it("passes on a person's edit, a denial's reason and a block", async () => {
    const t = await newTenant();
    const { call } = await connect(t.agent);
    const edited = call('request_approval', PUSH);
    await t.approve(await t.nextHeld(), { edit: bash('git push origin topic') });
    expect(await edited).toMatchObject({
      go_ahead: true,
      action: { input: { command: 'git push origin topic' } },
    });

    const denied = call('request_approval', PUSH);
    await t.deny(await t.nextHeld(), { reason: 'Wrong branch' });
    expect(await denied).toMatchObject({ go_ahead: false, status: 'denied', reason: 'Wrong branch' });

    const shell = (command, ask) => call('request_approval', { ...PUSH, input: { command }, ask, ...NOW });
    expect(await shell('rm -rf /')).toMatchObject({ go_ahead: false, status: 'blocked' });
    expect(await shell('ls')).toMatchObject({ go_ahead: false, status: 'pending' });
    expect(await shell('pwd', false)).toMatchObject({ go_ahead: true, status: 'allowed' });
  });
});

it('checks answers, and reads only the memory that was allowed', async () => {
  const t = await newTenant();
  const { call } = await connect(t.agent);
  const plain = await call('check_answer', { prompt: 'What is two and two?', raw_output: 'Four.' });
  expect(plain).toMatchObject({ status: 'allowed', final_output: expect.stringContaining('Four.') });
  const risky = await call('check_answer', { ...FORCE_PUSH, ...NOW });
  expect(risky.status).toBe('pending');
  expect(risky.final_output).not.toContain('Force push');

  const evidence = [{ source: 'conversation', quote: 'keep it short, please' }];
  const write = { key: 'answer_length', value: 'prefers short answers', evidence, ...NOW };
  const { request_id, status } = await call('propose_memory', write);
  expect([status, (await call('read_memory')).items]).toEqual(['pending', []]);
  await t.approve(await t.operator.get(`/v1/requests/${request_id}`));
  expect(await call('wait', { request_id })).toMatchObject({ status: 'approved', next: 'It is remembered.' });
  expect((await call('read_memory', { q: 'short' })).items).toMatchObject([{ key: 'answer_length' }]);
});

it('asks a person a question, and gets the answer by waiting', async () => {
  const t = await newTenant();
  const { call } = await connect(t.agent);
  const { request_id, status } = await call('ask', {
    text: 'Which plan?',
    options: ['basic', 'pro'],
    ...NOW,
  });
  expect(status).toBe('pending');
  await t.approve(await t.nextHeld(), { answer: 'pro' });
  expect(await call('wait', { request_id })).toMatchObject({ status: 'approved', answer: 'pro' });
});

describe('bad input', () => {
  it("names the field, and shows nothing of another agent's or tenant's request", async () => {
    const [t, other] = [await newTenant(), await newTenant()];
    const { call, client } = await connect(t.agent);
    expect((await call('request_action', { input: 3 })).error).toMatch(/^actionId: .*; input: /);
    expect((await call('read_memory', { q: 'a\0b', key: '\0' })).code).not.toBe('internal_error');
    await expect(client.callTool({ name: 'nothing', arguments: {} })).rejects.toThrow(
      'No tool has this name',
    );
    const colleague = await t.key(['request'], { name: 'colleague' });
    const ids = [
      'nonsense',
      (await other.submit(bash('ls'))).id,
      (await colleague.post('/v1/requests', bash('ls'))).id,
    ];
    for (const request_id of ids) {
      for (const name of ['wait', 'replay_trace'])
        expect((await call(name, { request_id })).code).toBe('not_found');
    }
  });

  it('never waits longer than clients do', () => {
    expect([undefined, 600, 2].map((seconds) => waitSeconds.parse(seconds))).toEqual([45, 45, 2]);
  });

  const LIST = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  /** Through `node:http`, because `fetch` will not send a Host of our choosing. */
  async function post({ url, token }, headers = {}, body = LIST) {
    const accept = 'application/json, text/event-stream';
    const key = token && { authorization: `Bearer ${token}` };
    const options = {
      method: 'POST',
      headers: { accept, 'content-type': 'application/json', ...key, ...headers },
    };
    const [response] = await once(httpRequest(`${url}/mcp`, options).end(body), 'response');
    const reply = await text(response);
    return response.statusCode === 200 ? 200 : `${response.statusCode} ${JSON.parse(reply).error.data?.code}`;
  }

  it('needs a key and one sound message', async () => {
    const { agent, url } = await newTenant();
    expect(await post({ url })).toBe('401 missing_key');
    expect(await post({ url, token: 'not a key' })).toMatch(/^401/);
    expect(await post({ url }, { cookie: (await signIn(url)).cookie })).toBe('401 missing_key');
    expect(await post(agent, {}, '{"jsonrpc"')).toBe('400 invalid_json');
    expect(await post(agent, {}, `[${LIST}]`)).toBe('400 invalid_input');
    expect(await post(agent, {}, LIST.replace('1', '"\\ud800"'))).toBe('400 lone_surrogate');
    for (const body of ['', 'null', '7']) expect(await post(agent, {}, body)).toMatch(/^400/);
    expect((await agent.send('GET', '/mcp')).status).toBe(405);
  });

  it('refuses foreign origins and hosts, and still serves a LAN and a proxy', async () => {
    const { agent, url } = await newTenant();
    onTestFinished(() => vi.unstubAllEnvs());
    const rebound = { host: 'other.example:8787', origin: 'http://other.example:8787' };
    expect(await post(agent, { origin: url })).toBe(200);
    for (const origin of ['https://other.example', 'http://localhost:1', 'null'])
      expect(await post(agent, { origin })).toBe('403 foreign_origin');
    expect(await post(agent, rebound)).toBe('403 foreign_origin');
    expect(await post(agent, { host: 'gate.example' })).toBe('403 unknown_host');
    for (const host of ['192.168.1.20:8787', '[fd00::1]:8787', 'doorward:8787', 'NAS.local'])
      expect(await post(agent, { host })).toBe(200);

    vi.stubEnv('DOORWARD_URL', 'https://gate.example');
    vi.stubEnv('DOORWARD_ALLOWED_HOSTS', 'second.example');
    expect(await post(agent, { host: 'gate.example', origin: 'https://gate.example' })).toBe(200);
    expect(await post(agent, { 'x-forwarded-host': 'gate.example' })).toBe(200);
    expect(await post(agent, { host: 'second.example' })).toBe(200);

    vi.stubEnv('DOORWARD_HOST', '0.0.0.0');
    expect(await post(agent, { host: 'box.office.example:8787' })).toBe(200);
    expect(await post(agent, rebound)).toBe('403 foreign_origin');
  });
});

describe('doorward mcp', () => {
  function storing(credentials) {
    const config = scratchFolder('config');
    mkdirSync(join(config, 'doorward'));
    writeFileSync(join(config, 'doorward/credentials.json'), JSON.stringify(credentials), { mode: 0o600 });
    return { XDG_CONFIG_HOME: config };
  }

  it("serves the same tools over stdio, with the agent's stored key and not the person's", async () => {
    const t = await newTenant();
    const login = { url: t.url, token: t.operator.token };
    const env = cleanEnv(
      storing({ login, agents: [{ url: t.url, token: t.agent.token, client: 'claude' }] }),
    );
    const started = { command: process.execPath, args: [bin, 'mcp', '--session', 'over-stdio'], env };
    const { client, names, call } = await mcpClient(new StdioClientTransport(started));
    onTestFinished(() => client.close());
    expect(await names()).toEqual(await (await connect(t.agent)).names());
    const reply = call('request_approval', PUSH);
    const held = await t.nextHeld();
    expect(held.session_id).toBe('over-stdio');
    await t.approve(held);
    expect(await reply).toMatchObject({ go_ahead: true });

    await t.admin.delete(`/v1/keys/${t.agent.id}`);
    expect(await call('request_approval', PUSH)).toMatchObject({ isError: true, code: 'call_failed' });
  });

  it('says why it cannot start, and ends with its input', async () => {
    const t = await newTenant();
    const env = storing({ login: { url: t.url, token: t.operator.token }, agents: [] });
    expect(await doorward(['mcp'], { env })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/never lent/),
    });
    const withKey = (token) => doorward(['mcp', '--url', t.url, '--token', token]);
    expect(await withKey('not a key')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/key/),
    });
    expect(await withKey(t.agent.token)).toMatchObject({ code: 0, stdout: '' });
  });
});
