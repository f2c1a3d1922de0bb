import { expect, test } from 'vitest';
import { bash, newTenant, RISKY } from '../../support/app';

const sinceEver = '/v1/check-in?since=2000-01-01T00:00:00Z';
const nothing = {
  went_ahead: 0,
  not_run_yet: 0,
  would_stop: 0,
  held: 0,
  blocked: 0,
  denied: 0,
  returned: 0,
  lapsed: 0,
};

test("counts each agent's requests by what became of them", async () => {
  const tenant = await newTenant();
  await tenant.setPolicy({ rules: [{ id: 'no-sl', command: 'sl', decision: 'BLOCK' }] });
  const shadowed = await tenant.key(['request'], { name: 'shadowed', mode: 'shadow' });
  const hold = (name) => tenant.submit(bash(`echo ${name}`, { ask: true }));
  await tenant.submit(bash('ls'));
  await tenant.submit(bash('sl'));
  await hold('waits');
  await tenant.approve(await hold('approved'));
  await tenant.deny(await hold('denied'));
  await tenant.agent.post(`/v1/requests/${(await hold('withdrawn')).id}/withdraw`, {});
  await shadowed.post('/v1/requests', bash(RISKY));

  const { agents } = await tenant.admin.get(sinceEver);

  expect(Object.fromEntries(agents.map(({ agent_id, ...counts }) => [agent_id, counts]))).toEqual({
    [tenant.agent.agentId]: {
      ...nothing,
      went_ahead: 1,
      not_run_yet: 1,
      held: 1,
      blocked: 1,
      denied: 1,
      lapsed: 1,
    },
    [shadowed.agentId]: { ...nothing, went_ahead: 1, would_stop: 1 },
  });
});

test('leaves out what came earlier, and other tenants', async () => {
  const [tenant, other] = await Promise.all([newTenant(), newTenant()]);
  const { created_at } = await tenant.submit(bash('ls'));
  const later = new Date(Date.parse(created_at) + 1).toISOString();

  expect((await tenant.admin.get(`/v1/check-in?since=${created_at}`)).agents).toHaveLength(1);
  expect((await tenant.admin.get(`/v1/check-in?since=${later}`)).agents).toEqual([]);
  expect((await other.admin.get(sinceEver)).agents).toEqual([]);
});

test("refuses an agent's key, and names a bad time", async () => {
  const tenant = await newTenant();
  expect((await tenant.agent.send('GET', sinceEver)).status).toBe(403);
  for (const since of ['yesterday', '0000-01-01T00:00:00Z', '9999-12-31T23:59:59-23:00']) {
    const { status, body } = await tenant.admin.send('GET', `/v1/check-in?since=${since}`);
    expect([status, body.detail]).toEqual([400, expect.stringContaining('since')]);
  }
});
