import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { bash, newTenant, ownerQuery, RISKY } from '../../support/app';
import { member } from '../team/support';

const DEPLOYS = { id: 'deploys', command: 'make deploy*', decision: 'HUMAN_APPROVAL' };

async function setUp(document = {}) {
  const tenant = await newTenant();
  await tenant.setPolicy({ rules: [DEPLOYS], ...document });
  const run = (command, rest = {}) => tenant.submit(bash(command, { session_id: randomUUID(), ...rest }));
  const terms = (body) => ({ ...(!body.request_id && { agent: 'agent' }), seconds: 3600, ...body });
  return {
    ...tenant,
    run,
    status: async (command, rest = {}) => (await run(command, rest)).status,
    grant: (body, maker = tenant.operator) => maker.post('/v1/grants', terms(body)),
    refusal: async (body, maker = tenant.operator) =>
      (await maker.send('POST', '/v1/grants', terms(body))).status,
  };
}

it('lets the same action through again, as often as it says, and records each use', async () => {
  const t = await setUp();
  const held = await t.run(RISKY);
  await t.approve(held);
  const { id } = await t.grant({ request_id: held.id, uses: 2 });
  expect(await t.status(`${RISKY} --no-verify`)).toBe('held');
  const stranger = await t.key(['request'], { name: 'other' });
  expect((await stranger.post('/v1/requests', bash(RISKY))).status).toBe('held');
  expect((await t.admin.get('/v1/grants')).items).toMatchObject([{ id, text: RISKY, used: 0 }]);

  const replies = await Promise.all([1, 2, 3, 4].map(() => t.run(RISKY)));
  const allowed = replies.filter(({ status }) => status === 'allowed');
  expect(allowed).toMatchObject(Array(2).fill({ decision: 'ALLOW', grants: [{ id, by: 'operator' }] }));
  expect((await t.admin.get('/v1/grants')).items).toEqual([]);
  expect((await t.admin.get('/v1/grants?show=recent')).items).toMatchObject([{ status: 'used_up', used: 2 }]);
  const ledger = (await t.admin.send('GET', '/v1/ledger/export')).text.split('\n');
  expect(ledger.filter((line) => line.includes(id)).map((line) => JSON.parse(line).event)).toEqual([
    'grant.created',
    'request.submitted',
    'request.submitted',
  ]);
  expect((await t.admin.send('GET', `/v1/requests/${allowed[0].id}/trace`)).text).toContain(
    '"reproduced":true',
  );
  expect((await t.admin.post('/v1/policy/backtest', { document: { rules: [DEPLOYS] } })).changed).toBe(0);
});

it('lifts a hold only from the part that it names, and spends nothing otherwise', async () => {
  const t = await setUp();
  await t.grant({ command: 'make deploy-staging', uses: 2 });
  for (const rest of ['make deploy-production', RISKY])
    expect(await t.status(`make deploy-staging && ${rest}`)).toBe('held');
  expect(await t.status('ls && make deploy-staging')).toBe('allowed');
  expect(await t.status('make deploy-staging')).toBe('allowed');
  await t.grant({ tool: 'Bash', if: 'input.command.startsWith("make deploy-staging")' });
  expect(await t.status(`make deploy-staging && ${RISKY}`)).toBe('held');
});

it('holds to its condition', async () => {
  const t = await setUp();
  await t.grant({ tool: 'refund', if: 'input.amount <= 500' });
  const refund = async (input) => (await t.submit({ kind: 'tool_call', tool: 'refund', input })).status;
  expect([await refund({ amount: 500 }), await refund({ amount: 501 }), await refund({})]).toEqual([
    'allowed',
    'held',
    'held',
  ]);
});

it('never lifts a block, a denial, an explicit ask or a pause', async () => {
  const t = await setUp({ rules: [DEPLOYS, { id: 'never', command: 'make deploy-all', decision: 'BLOCK' }] });
  await t.deny(await t.run('make deploy-a', { session_id: 'one' }));
  await t.run('make deploy-b', { session_id: 'two' });
  await t.grant({ command: 'make deploy*' });
  expect(await t.status('make deploy-all')).toBe('blocked');
  expect(await t.status('make deploy-a', { session_id: 'one' })).toBe('denied');
  expect(await t.status('make deploy-b', { session_id: 'two' })).toBe('allowed');
  expect(await t.status('make deploy-c', { ask: true })).toBe('held');
  await t.admin.patch(`/v1/agents/${t.agent.agentId}`, { paused: true });
  expect(await t.status('make deploy-c')).toBe('held');
});

it('ends when it is revoked, when its time is up, and with its key', async () => {
  const t = await setUp();
  const endings = [
    ({ id }) => t.operator.delete(`/v1/grants/${id}`),
    ({ id }) => ownerQuery(`update grants set expires_at = created_at where id = $1`, [id]),
    () => t.admin.delete(`/v1/keys/${t.operator.id}`),
  ];
  for (const end of endings) {
    const grant = await t.grant({ command: 'make deploy' });
    expect(await t.status('make deploy')).toBe('allowed');
    await end(grant);
    expect(await t.status('make deploy')).toBe('held');
  }
});

it('checks at each use that its maker could approve alone', async () => {
  const t = await setUp();
  const maker = await member(t, 'operator');
  await t.grant({ command: 'make deploy' }, maker);
  for (const terms of [{ quorum: 2 }, { deciders: ['group:on-call'] }]) {
    await t.setPolicy({ rules: [DEPLOYS], routing: { routes: [{ id: 'r', rule: 'deploys', ...terms }] } });
    const held = await t.run('make deploy');
    expect(held.status).toBe('held');
    expect(await t.refusal({ request_id: held.id }, maker)).toBe(403);
  }
  await t.admin.patch(`/v1/members/${maker.id}`, { groups: ['on-call'] });
  expect(await t.status('make deploy')).toBe('allowed');
  await t.admin.patch(`/v1/members/${maker.id}`, { role: 'viewer' });
  expect(await t.status('make deploy')).toBe('held');
});

it.each(['exact', 'named'])('asks again once the script or the target has changed (%s)', async (sort) => {
  const t = await setUp();
  const found = (sha256, name) => ({
    context: {
      survey: {
        scripts: [{ file: 'Makefile', sha256 }],
        destinations: [{ act: 'deploy', kind: 'kubernetes', name, source: 'kubeconfig', reach: 'remote' }],
      },
    },
  });
  const held = await t.run('make deploy', found('aa', 'staging'));
  await t.grant(sort === 'exact' ? { request_id: held.id } : { command: 'make deploy' });
  expect(await t.status('make deploy', found('aa', 'staging'))).toBe('allowed');
  expect(await t.status('make deploy', found('bb', 'staging'))).toBe('held');
  expect(await t.status('make deploy', found('aa', 'eu-1'))).toBe('held');
});

it('refuses what is too long, too wide, or not the caller’s to give', async () => {
  const [t, other] = await Promise.all([setUp(), setUp()]);
  for (const body of [
    { tool: 'x', seconds: 28_801 },
    {},
    { tool: '*' },
    { command: '* x' },
    { tool: 'x', if: 'a >' },
  ])
    expect(await t.refusal(body)).toBe(400);
  expect(await t.refusal({ tool: 'x' }, t.agent)).toBe(403);
  expect(await t.refusal({ tool: 'x', agent: 'nobody' })).toBe(404);
  expect(await t.refusal({ request_id: (await other.run(RISKY)).id })).toBe(404);
  const { id } = await t.grant({ tool: 'x' });
  expect((await other.operator.send('DELETE', `/v1/grants/${id}`)).status).toBe(404);
});
