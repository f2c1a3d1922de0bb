import { expect, test } from 'vitest';
import { caller, newTenant, ownerQuery, RISKY } from '../../support/app';
import { member, risky, vote } from '../team/support';

const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);

test('the report names who approved what, self-approvals even after a handover, and policy changes', async () => {
  const tenant = await newTenant();
  const [ada, bob] = [await member(tenant, 'admin', 'Ada'), await member(tenant, 'operator', 'Bob')];
  const { token, agent_id } = await ada.post('/v1/keys', { name: 'laptop', scopes: ['request'] });
  const hold = () => caller(tenant.url, token).post('/v1/requests', risky());
  await vote(ada, await hold());
  await vote(bob, await hold());
  await vote(ada, await hold(), 'deny');
  await tenant.admin.patch(`/v1/agents/${agent_id}`, { owner_id: bob.id });
  const { version } = await tenant.setPolicy({ retention_days: 400 });

  const report = await tenant.operator.get('/v1/oversight/report');
  expect(report).toMatchObject({ approvals: 2, denials: 1, self_approvals: 1, ledger: { ok: true } });
  expect(report.votes).toMatchObject([
    { name: 'Ada', verdict: 'approve', own: true, agent: 'laptop', action: RISKY },
    { name: 'Bob', verdict: 'approve', own: false },
    { name: 'Ada', verdict: 'deny' },
  ]);
  expect(report.policy_changes.at(-1)).toMatchObject({ version, author: 'admin' });
  expect(await tenant.operator.get(`/v1/oversight/report?to=${day(-2)}`)).toMatchObject({
    votes: [],
    policy_changes: [],
  });
  expect((await tenant.agent.send('GET', '/v1/oversight/report')).status).toBe(403);

  await ownerQuery(`update ledger_payloads set body = '{}' where tenant_id = $1 and seq = 3`, [tenant.id]);
  expect((await tenant.operator.get('/v1/oversight/report')).ledger).toMatchObject({ ok: false, seq: 3 });
});

test('Oversight counts any range of days, with both its ends', async () => {
  const tenant = await newTenant();
  for (const at of ['2024-02-29T00:00:00Z', '2024-03-01T23:59:59Z', '2024-03-02T00:00:00Z']) {
    const { id } = await tenant.submit(risky());
    await ownerQuery('update requests set created_at = $1 where id = $2', [at, id]);
  }
  const read = (query) => tenant.operator.send('GET', `/v1/oversight?${query}`);
  const { body } = await read('from=2024-02-28&to=2024-03-01');
  expect(body.days.map(({ day, actions }) => [day, actions])).toEqual([
    ['2024-02-28', 0],
    ['2024-02-29', 1],
    ['2024-03-01', 1],
  ]);
  expect((await read('from=2023-01-01&to=2024-03-05')).body).toMatchObject({
    actions: 3,
    from: '2023-01-01',
  });
  for (const query of [
    'from=2024-03-02&to=2024-03-01',
    'from=2023-02-29',
    'from=1990-01-01',
    'to=0000-01-01',
  ])
    expect((await read(query)).status).toBe(400);
});
